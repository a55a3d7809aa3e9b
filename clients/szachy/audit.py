"""Checks a game's signatures, move by move, whether they come from a server or from a file."""

from collections import Counter

from proto.chess.signatures import Signature


class Audit:
    def __init__(self) -> None:
        self.plies = 0
        self.keys: dict[str, str] = {}
        self.moves: Counter[str] = Counter()
        self.signed: Counter[str] = Counter()

    def fault(self, player: str, signed: bytes, signature: Signature | None) -> str | None:
        """Takes the next move, and says what is wrong with it."""
        self.plies += 1
        self.moves[player] += 1
        earlier = self.keys.get(player)
        if signature is None:
            return f"is not signed, though {player} has signed before" if earlier else None
        if not signature.covers(signed):
            return "has a signature that does not match it"
        self.signed[player] += 1
        self.keys[player] = signature.key
        return None if earlier in (None, signature.key) else f"is signed with a new key of {player}"
