"""Tokens: `name.expiry.signature`, stored nowhere.

The signature also covers the account's id, so a token never opens a later owner of the name, and
its credential generation, so raising that revokes them all.
"""

import hmac

LIFETIME = 30 * 24 * 3600
LEGACY = 0
"""In place of the id, for a token of release 0.1, whose signature covers none."""


def issue(secret: bytes, key: str, generation: int, now: float, account: int = LEGACY) -> str:
    return _signed(secret, f"{key}.{int(now + LIFETIME)}", generation, account)


def owner(token: str) -> str:
    """Whose token it claims to be."""
    return token.partition(".")[0]


def is_valid(secret: bytes, token: str, generation: int, now: float, account: int = LEGACY) -> bool:
    claim = token.rpartition(".")[0]
    genuine = _signed(secret, claim, generation, account)
    is_genuine = hmac.compare_digest(token.encode(), genuine.encode())
    return is_genuine and now < int(claim.rpartition(".")[2])


def _signed(secret: bytes, claim: str, generation: int, account: int) -> str:
    purpose = "token" if account == LEGACY else f"account {account}"
    signature = hmac.digest(secret, f"{purpose} {claim} {generation}".encode(), "sha256")
    return f"{claim}.{signature.hex()}"
