"""Secrets that a child can copy from a card or a blackboard."""

import re
import secrets

_ALPHABET = "23456789abcdefghjkmnpqrstuvwxyz"
"""With nothing that looks like something else."""
_CODE_LENGTH = 8
_WORDS: list[str] = re.findall(
    r"\w+",
    """
    agat akord arbuz arka atom banan baszta beret bizon bocian borsuk brama brzoza burza cukier
    chata chmura cyrk deska domek droga dynia ekran farba figa fiord foka fregata gitara gniazdo
    goniec grusza gwiazda hamak harfa herb hetman irys jacht jantar jawor jesion jezioro kajak
    kakao kamyk kanion karta kasztan kawka kogut kometa kompas konik korona kreda kret kruk kubek
    kufer kwiat magnes makaron mango mapa maszt mewa mors morze most namiot narty nurek nuta obraz
    ocean orbita orzech owca panda papuga park perkoz piasek pingwin pionek pirat pizza poranek
    potok puma radio rakieta robot rondo rower ryba rycerz rzeka sanki sarna skarb smok sosna sowa
    statek szachy tama tort trawa tukan tygrys wagon wanna wiatr wiosna wrona wydra wyspa zamek
    zatoka zebra zegar zima zorza
    """,
)
"""Polish, with no diacritics, and with no l, which can be read as 1."""


def letters(count: int, alphabet: str = _ALPHABET) -> str:
    return "".join(secrets.choice(alphabet) for _ in range(count))


def password() -> str:
    """Such as `sowamost4827`: one of 64 million."""
    return secrets.choice(_WORDS) + secrets.choice(_WORDS) + letters(4, "23456789")


def new_code() -> str:
    return normal_code(letters(_CODE_LENGTH))


def normal_code(typed: str) -> str:
    """Such as `K7MP-2XQ9`, whatever case, spaces and dashes it was typed with."""
    code = "".join(filter(str.isalnum, typed)).upper()
    return f"{code[: _CODE_LENGTH // 2]}-{code[_CODE_LENGTH // 2 :]}"
