"""Signed chess moves: the bytes that get signed, how they are checked, and their place in PGN."""

import base64
import re
from typing import NamedTuple

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

_IN_COMMENT = re.compile(r"\[%signed\s([^\]]*)\]")


def signed_bytes(game: str, ply: int, fen_before: str, uci: str) -> bytes:
    return f"tawerna-move-1\n{game}\n{ply}\n{fen_before}\n{uci}".encode()


class Signature(NamedTuple):
    """Both in base64."""

    key: str
    sig: str

    def covers(self, signed: bytes) -> bool:
        try:
            Ed25519PublicKey.from_public_bytes(_decode(self.key)).verify(_decode(self.sig), signed)
        except (InvalidSignature, ValueError):
            return False
        return True

    def as_comment(self) -> str:
        # In three words of 44 characters, because PGN tools wrap lines at 75.
        return f"[%signed {self.key} {self.sig[:44]} {self.sig[44:]}]"

    @classmethod
    def in_comment(cls, comment: str) -> "Signature | None":
        if found := _IN_COMMENT.search(comment):
            key, *sig = found[1].split() or [""]
            return cls(key, "".join(sig))
        return None


def _decode(text: str) -> bytes:
    """Takes one spelling only, so that a key can be compared as text."""
    data = base64.b64decode(text)
    if base64.b64encode(data).decode() != text:
        raise ValueError(text)
    return data
