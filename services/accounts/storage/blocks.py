"""Each account's block list."""

from typing import NamedTuple

from proto.messages.own_account import Blocks
from services.runtime.database import Database


class Entry(NamedTuple):
    is_address: bool
    text: str
    """A name's key, or an address in its normal form."""


class BlockStore:
    def __init__(self, db: Database) -> None:
        self._db = db

    def entries(self, account: int) -> set[Entry]:
        rows = self._db.rows("SELECT is_address, entry FROM blocks WHERE account = ?", (account,))
        return {Entry(bool(is_address), text) for is_address, text in rows}

    def listing(self, account: int) -> Blocks:
        entries = sorted(self.entries(account))
        return Blocks(
            tuple(each.text for each in entries if not each.is_address),
            tuple(each.text for each in entries if each.is_address),
        )

    def save(self, account: int, entries: set[Entry]) -> None:
        self._db.execute("DELETE FROM blocks WHERE account = ?", (account,))
        self._db.execute_many(
            "INSERT INTO blocks VALUES (?, ?, ?)",
            [(account, int(is_address), text) for is_address, text in entries],
        )

    def replace_name(self, old: str, new: str | None) -> list[int]:
        """Takes a name off every list, and maybe puts another there. Returns whose lists."""
        listed = "FROM blocks WHERE is_address = 0 AND entry = ?"
        owners = [owner for (owner,) in self._db.rows(f"SELECT account {listed}", (old,))]
        self._db.execute(f"DELETE {listed}", (old,))
        if new:
            self._db.execute_many(
                "INSERT INTO blocks VALUES (?, 0, ?)"
                " ON CONFLICT (account, is_address, entry) DO NOTHING",
                [(owner, new) for owner in owners],
            )
        return owners
