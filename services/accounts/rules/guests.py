"""Guests' names and tokens. A token is `name.expiry.signature`, and a guest is stored nowhere."""

import hmac
import re

from proto.messages.accounts import GUEST_MARK
from proto.text import names
from services.accounts.rules import easy_secrets
from services.accounts.rules.tokens import LIFETIME

_SUFFIX_LENGTH = 6
_TOKEN = re.compile(rf"[^.]+{GUEST_MARK}[^.]+\.(?P<expiry>[0-9]{{1,18}})\.[0-9a-f]{{64}}")


def new_name(wanted: str) -> str:
    return f"{names.tidy(wanted)}{GUEST_MARK}{easy_secrets.letters(_SUFFIX_LENGTH)}"


def signing_key(secret: bytes) -> bytes:
    """Derived from the accounts' secret, so that no guest's signature can serve for an account."""
    return hmac.digest(secret, b"guests", "sha256")


def issue(key: bytes, name: str, now: float) -> str:
    return _signed(key, f"{name}.{int(now + LIFETIME)}")


def is_current(token: str, now: float) -> bool:
    """Whether it has a token's form and has not expired, whoever signed it."""
    match = _TOKEN.fullmatch(token)
    return match is not None and now <= int(match["expiry"])


def is_signed_with(key: bytes, token: str) -> bool:
    return hmac.compare_digest(token.encode(), _signed(key, token.rpartition(".")[0]).encode())


def _signed(key: bytes, claim: str) -> str:
    return f"{claim}.{hmac.digest(key, claim.encode(), 'sha256').hex()}"
