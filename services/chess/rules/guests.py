"""Guests' names and tokens. A token is `name.expiry.signature`, and a guest is stored nowhere."""

import hmac

from proto.errors import Refusal
from proto.messages.chess import GUEST_MARK, Guest
from proto.text import names

_LIFETIME = 30 * 24 * 3600


def admit(secret: bytes, wanted: str, suffix: str, now: float) -> Guest:
    if not names.is_valid(wanted):
        raise Refusal(
            "bad-name", f"A name has {names.SHORTEST} to {names.LONGEST} letters, digits, _ or -."
        )
    return _issue(secret, f"{names.tidy(wanted)}{GUEST_MARK}{suffix}", now)


def resume(secret: bytes, token: str, now: float) -> Guest:
    claim = token.rpartition(".")[0]
    name, _, expiry = claim.partition(".")
    is_genuine = hmac.compare_digest(token.encode(), _signed(secret, claim).encode())
    if not is_genuine or now > int(expiry):
        raise Refusal("bad-login", "The token is wrong or has expired. Enter as a new guest.")
    return _issue(secret, name, now)


def _issue(secret: bytes, name: str, now: float) -> Guest:
    return Guest(name, _signed(secret, f"{name}.{int(now + _LIFETIME)}"))


def _signed(secret: bytes, claim: str) -> str:
    return f"{claim}.{hmac.digest(secret, claim.encode(), 'sha256').hex()}"
