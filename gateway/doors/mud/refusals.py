"""The gateway's and the accounts service's refusals, in Polish."""

from proto.messages.mud import Line
from proto.text import names
from proto.wire import lines

REFUSALS = {
    "bad-name": f"Imię to od {names.SHORTEST} do {names.LONGEST} liter, cyfr, znaków _ lub -.",
    "name-taken": "To imię jest już zajęte.",
    "bad-password": f"Hasło musi mieć co najmniej {names.SHORTEST_PASSWORD} zwykłych znaków.",
    "mismatch": "Hasła się różnią.",
    "bad-login": "Błędne imię lub hasło.",
    "banned": "To konto jest zablokowane.",
    "too-many-registrations": "Za dużo nowych kont z tego adresu. Spróbuj później.",
    "too-many-connections": "Za dużo połączeń z tego adresu.",
    "login-timeout": "Minął czas na zalogowanie się.",
    "busy": "Serwer jest przeciążony. Spróbuj za chwilę.",
    "kicked": "Administrator cię rozłącza.",
    "shutdown": "Serwer kończy pracę. Twoja postać poczeka na ciebie.",
    "internal-error": "Coś się zepsuło po stronie serwera.",
    "overlong": f"Ten wiersz jest za długi: najwyżej {lines.LONGEST} bajtów.",
    "bad-encoding": "Nie znam tego kodowania. Pisz w UTF-8, ISO-8859-2 albo Windows-1250.",
}


def worded(code: str, text: str = "") -> list[Line]:
    """A zone's own refusals are in Polish already."""
    return [("refusal", REFUSALS.get(code, text))]
