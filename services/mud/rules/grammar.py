"""As much Polish grammar as the narration needs."""

import re
from dataclasses import dataclass
from functools import cached_property

from proto.text.names import plain

GENDERS = ("m", "f", "n", "pl")
"""Masculine, feminine, neuter, and nouns with only a plural, such as "drzwi"."""

_MEN_IN_A = {"kuba", "barnaba", "bonawentura", "kosma", "jarema", "zawisza", "sasza", "misza"}
_WOMEN_UNDECLINED = {
    *("abigail", "beatrycze", "carmen", "emily", "ines", "ingrid", "karmen", "mary", "miriam"),
    *("naomi", "nel", "nicole", "nikol", "noemi", "rut", "yennefer"),
}
# The first ending that fits is replaced by those of the genitive, accusative and instrumental.
_NAME_ENDINGS = [
    (re.compile(f"(?:{ending})$"), forms.split())
    for ending, forms in (
        ("(?<=[aeou])ja", "i ję ją"),
        ("(?<=[cnsz])ia", "i ię ią"),
        ("(?<=[gijkle])a", "i ę ą"),
        ("a", "y ę ą"),
        ("(?<=.)ciek", "ćka ćka ćkiem"),
        ("(?<=.)niek", "ńka ńka ńkiem"),
        ("(?<=.)siek", "śka śka śkiem"),
        ("(?<=.)ziek", "źka źka źkiem"),
        ("(?<=..)ek", "ka ka kiem"),
        ("(?<=..)niec", "ńca ńca ńcem"),
        ("(?<=..[lp])i?ec", "ca ca cem"),
        ("(?<=..)eł", "ła ła łem"),
        ("(?:(?<=kacp)|(?<=ksand)|(?<=ylwest))er", "ra ra rem"),
        ("(?<=[gk])o?", "a a iem"),
        ("ś", "sia sia siem"),
        ("ć", "cia cia ciem"),
        ("ń", "nia nia niem"),
        ("ź", "zia zia ziem"),
        ("(?<=[bcdfhjlłmnprstvwxzż])o?|(?<=i)o", "a a em"),
        ("(?<=[^aeou])y", "ego ego ym"),
        ("(?<=[^aeou])i", "iego iego im"),
    )
]


@dataclass(frozen=True)
class Noun:
    nominative: str
    genitive: str
    accusative: str
    instrumental: str
    gender: str
    aliases: tuple[str, ...] = ()
    is_proper: bool = False
    """A person's name, which keeps its letter case even at the start of a sentence."""

    @cached_property
    def subject(self) -> str:
        """The form that opens a sentence."""
        return self.nominative if self.is_proper else capital(self.nominative)

    @cached_property
    def spellings(self) -> tuple[str, ...]:
        """Every way to type it in full, without Polish letters. The nominative is first."""
        forms = self.nominative, self.genitive, self.accusative, self.instrumental
        return tuple(map(plain, forms + self.aliases))

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(word for spelling in self.spellings for word in spelling.split())

    def __format__(self, form: str) -> str:
        """Lets a catalogue's text choose the form: `{item:genitive}`, `{item:verb waży ważą}`."""
        name, _, words = form.partition(" ")
        if name == "verb":
            return self.verb(*words.split())
        if name == "being":
            return self.being(words)
        return str(getattr(self, name or "nominative"))

    def verb(self, singular: str, plural: str) -> str:
        return plural if self.gender == "pl" else singular

    def adjective(self, masculine: str) -> str:
        """Makes an adjective in -y, -ki or -gi agree with this noun."""
        if self.gender == "m":
            return masculine
        if self.gender == "f":
            return masculine[:-1] + "a"
        return masculine.removesuffix("y") + "e"

    def being(self, masculine: str) -> str:
        """Such as "Klapa jest zamknięta"."""
        return f"{self.subject} {self.verb('jest', 'są')} {self.adjective(masculine)}"


def personal_name(name: str) -> Noun:
    """Declines a name as a Pole would guess. One that looks like no word stays as it is."""
    lower = name.lower()
    if lower in _WOMEN_UNDECLINED:
        return Noun(name, name, name, name, "f", is_proper=True)
    gender = "f" if lower.endswith("a") and lower not in _MEN_IN_A else "m"
    genitive = accusative = instrumental = name
    if name.isalpha() and name[-1].islower():
        for ending, forms in _NAME_ENDINGS:
            if found := ending.search(lower):
                genitive, accusative, instrumental = (name[: found.start()] + end for end in forms)
                break
    return Noun(name, genitive, accusative, instrumental, gender, is_proper=True)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def counted(number: int, one: str, few: str, many: str) -> str:
    """1 punkt, 2 punkty, 5 punktów, 22 punkty."""
    is_few = number % 10 in (2, 3, 4) and number % 100 not in (12, 13, 14)
    return f"{number} {one if number == 1 else few if is_few else many}"


def kilograms(grams: int) -> str:
    return f"{grams / 1000:.3f}".rstrip("0").rstrip(".").replace(".", ",") + " kg"
