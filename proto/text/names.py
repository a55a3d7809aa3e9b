"""Account names: which are allowed, and when two are the same."""

import unicodedata

SHORTEST, LONGEST = 2, 32
SHORTEST_PASSWORD = 8


def tidy(name: str) -> str:
    """The name as it is shown: composed letters, no surrounding space."""
    return unicodedata.normalize("NFC", name.strip())


def key(name: str) -> str:
    """Equal for two spellings of one name."""
    return tidy(name).lower()


def plain(text: str) -> str:
    """In lower case and without Polish letters or accents, as a hurried player types it."""
    letters = unicodedata.normalize("NFD", key(text).replace("ł", "l"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def is_valid(name: str) -> bool:
    name = tidy(name)
    return SHORTEST <= len(name) <= LONGEST and all(map(_is_allowed, name))


def _is_allowed(character: str) -> bool:
    if character.isascii():
        return character.isalnum() or character in "_-"
    # Latin letters only, so that nobody passes for `ala` with a Cyrillic "а". Ligatures are
    # out too: a Jabber address cannot hold them.
    return (
        "\u00c0" <= character <= "\u024f"
        and character.isalpha()
        and unicodedata.is_normalized("NFKC", character)
        and len(character.lower()) == 1
    )
