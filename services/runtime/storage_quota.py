"""How much each payer may make a service keep.

It is a token bucket in the store. What is kept takes from it, and it refills with time and not
with deletions, so a service need not remember who caused each row. A row of `storage_debts` holds
the Unix time at which that payer's bucket is full again.
"""

from proto.errors import Refusal
from proto.quotas import NOBODY, Payer, is_address
from services.runtime.database import Database

BYTES_PER_DAY = 1024 * 1024
ADDRESS_SHARE = 16
"""The guests of one address together get as much as this many accounts."""
ROW_BYTES = 64
"""What a row costs besides its contents: its key and its entries in indexes."""
_SAVE_AFTER_BYTES = 16 * 1024
"""Less than this for a payer is counted only in memory, so that few messages cost a write."""
_MOST_PAYERS_IN_MEMORY = 10_000
_DAY = 24 * 3600

_SAVE = (
    "INSERT INTO storage_debts VALUES (?, ?) ON CONFLICT (payer) DO UPDATE SET paid_at = CASE"
    " WHEN storage_debts.paid_at > ? THEN storage_debts.paid_at + ? ELSE excluded.paid_at END"
)


def _refill_seconds(payer: Payer, size: float) -> float:
    return size * _DAY / BYTES_PER_DAY / (ADDRESS_SHARE if is_address(payer) else 1)


class StorageQuota:
    """It outlives a rollback, which takes back the charges of that transaction."""

    def __init__(self, db: Database, mebibytes: float) -> None:
        self.payer = NOBODY
        """Of the handler that is running. Set it only if the quota `is_on`."""
        self.is_on = bool(mebibytes)
        self._db = db
        self._most_debt = mebibytes * 2**20 * _DAY / BYTES_PER_DAY
        self._claimed = 0
        self._saved: dict[Payer, tuple[float, float]] = {}
        """Each one's `paid_at` as last read from the store, and the seconds that a byte adds."""
        self._unsaved: dict[Payer, int] = {}
        self._changed: dict[Payer, int] = {}
        """What `_unsaved` becomes if the transaction commits."""

    def claim(self, size: int, wall: float, *, may_refuse: bool) -> None:
        if not (payer := self.payer):
            return
        size += ROW_BYTES
        if may_refuse and self._total() + size > self._allowance(payer, wall):
            raise Refusal(
                "quota-exceeded",
                "You have used up your storage. Some comes back every hour, so try later.",
            )
        self._claimed += size

    def end_handler(self, *, is_done: bool) -> None:
        """One that has stopped early has kept nothing."""
        if self._claimed:
            if is_done:
                self._changed[self.payer] = self._total()
            self._claimed = 0
        self.payer = NOBODY

    def stage(self, wall: float) -> None:
        if not self._changed:
            return
        least = _SAVE_AFTER_BYTES
        if len(self._saved) > _MOST_PAYERS_IN_MEMORY:
            least, self._changed = 1, self._unsaved | self._changed
            self._saved.clear()
            self._db.execute("DELETE FROM storage_debts WHERE paid_at < ?", (wall,))
        # Sorted, so that two workers on PostgreSQL lock rows in the same order.
        for payer in sorted(payer for payer, size in self._changed.items() if size >= least):
            seconds = _refill_seconds(payer, self._changed[payer])
            self._db.execute(_SAVE, (payer, wall + seconds, wall, seconds))
            self._changed[payer] = 0
            self._saved.pop(payer, None)

    def committed(self) -> None:
        for payer, size in self._changed.items():
            if size:
                self._unsaved[payer] = size
            else:
                self._unsaved.pop(payer, None)
        self._changed.clear()

    def rolled_back(self) -> None:
        self.end_handler(is_done=False)
        self._changed.clear()
        self._saved.clear()

    def _allowance(self, payer: Payer, wall: float) -> float:
        """The bytes left, by what is saved."""
        if not (known := self._saved.get(payer)):
            row = self._db.row("SELECT paid_at FROM storage_debts WHERE payer = ?", (payer,))
            known = self._saved[payer] = row[0] if row else 0.0, _refill_seconds(payer, 1)
        paid_at, seconds_per_byte = known
        return (self._most_debt - (paid_at - wall if paid_at > wall else 0.0)) / seconds_per_byte

    def _total(self) -> int:
        return self._changed.get(self.payer, self._unsaved.get(self.payer, 0)) + self._claimed
