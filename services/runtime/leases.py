"""Shares a service's shards evenly among its workers, through their one database.

Taking a shard raises its epoch, and every commit checks the epoch. So safety never depends on
timing here: a wrong guess that a worker is dead costs it only its shards.
"""

from collections import Counter
from collections.abc import Sequence

from services.runtime.database import Database

LAPSE = 4.0
"""A worker whose beat has not changed for this long is taken for dead."""
BEAT_EVERY = 1.0
LOOK_EVERY = 0.2

_ADDED, _CLOSING, _REMOVED = "added", "closing", "removed"
_DECLARE = "INSERT INTO shards VALUES (?, 0, NULL, 0) ON CONFLICT (name) DO NOTHING"
_FORMATS = "SELECT part, version FROM formats ORDER BY part"
_CHANGE = (
    "INSERT INTO shard_changes VALUES (?, ?)"
    " ON CONFLICT (name) DO UPDATE SET status = excluded.status"
)


class Outdated(Exception):
    """A worker of a newer version has migrated the store."""


def add_shard(db: Database, name: str) -> None:
    db.execute(_DECLARE, (name,))
    db.execute(_CHANGE, (name, _ADDED))


def remove_shard(db: Database, name: str) -> None:
    """Its row in `shards` stays, so that its epoch goes on rising if it is added again."""
    db.execute(f"{_CHANGE} WHERE shard_changes.status <> ?", (name, _CLOSING, _REMOVED))


def revoke_all(db: Database) -> None:
    """Raises every epoch. No step that is under way can commit, and each shard is loaded again."""
    # In the order in which a worker's commit locks them, or PostgreSQL could deadlock.
    names = sorted(db.rows("SELECT name FROM shards"))
    db.execute_many("UPDATE shards SET epoch = epoch + 1 WHERE name = ?", names)


def game_time(db: Database, shard: str) -> float:
    """As of the shard's last commit."""
    row = db.row("SELECT clock FROM shards WHERE name = ?", (shard,))
    return float(row[0]) if row else 0.0


class Leases:
    def __init__(self, db: Database, holder: str, shards: Sequence[str]) -> None:
        self._db, self._holder, self._shards = db, holder, shards
        self.held: dict[str, int] = {}
        """Epochs by shard."""
        self.closing: set[str] = set()
        """The shards that are to be removed once they are drained."""
        self.wanted: tuple[str, ...] = ()
        """The shards that are to run, on any worker."""
        self._beats: dict[str, tuple[int, float]] = {}
        self._next_beat = self._next_look = float("-inf")
        db.lock()
        self._formats = db.rows(_FORMATS)
        db.execute_many(_DECLARE, [(shard,) for shard in shards])
        # This process replaces a dead one of the same name, whose leases need not lapse first.
        for shard, (epoch, owner) in self._owners().items():
            if owner == holder:
                self._take(shard, epoch)
        self._beat()
        db.commit()

    def maintain(self, now: float) -> None:
        if now < self._next_look:
            return
        if now - self._next_look > LAPSE / 2:
            self._beats.clear()  # this worker was stalled, and maybe all were: start watching anew
        self._next_look = now + LOOK_EVERY
        if now >= self._next_beat:
            self._next_beat = now + BEAT_EVERY
            self._beat()
            self._db.commit()
        self._balance(self._living(now))
        self._db.commit()

    def leave(self) -> None:
        """Hands the shards to whoever is left."""
        for shard in list(self.held):
            self._give_up(shard)
        self._db.execute("DELETE FROM workers WHERE holder = ?", (self._holder,))
        self._db.commit()

    def retire(self, shard: str) -> None:
        """Ends a closing shard, unless it has been added again meanwhile."""
        if shard in self.held:
            self._db.execute(
                "UPDATE shard_changes SET status = ? WHERE name = ? AND status = ?"
                " AND EXISTS (SELECT 1 FROM shards WHERE name = ? AND epoch = ?)",
                (_REMOVED, shard, _CLOSING, shard, self.held[shard]),
            )
            self._give_up(shard)
            self._db.commit()

    def _owners(self) -> dict[str, tuple[int, str | None]]:
        """Of the shards that are to run."""
        rows = self._db.rows(
            "SELECT name, epoch, holder, status FROM shards"
            " LEFT JOIN shard_changes USING (name) ORDER BY name"
        )
        self.closing = {name for name, _, _, status in rows if status == _CLOSING}
        return {
            name: (epoch, holder)
            for name, epoch, holder, status in rows
            if (status != _REMOVED if status else name in self._shards)
        }

    def _beat(self) -> None:
        self._db.execute(
            "INSERT INTO workers VALUES (?, 0)"
            " ON CONFLICT (holder) DO UPDATE SET beat = workers.beat + 1",
            (self._holder,),
        )

    def _living(self, now: float) -> set[str]:
        before, self._beats = self._beats, {}
        for holder, beat in self._db.rows("SELECT holder, beat FROM workers"):
            last, since = before.get(holder, (None, now))
            if beat != last or now - since <= LAPSE:
                self._beats[holder] = beat, (since if beat == last else now)
            else:
                self._db.execute(
                    "DELETE FROM workers WHERE holder = ? AND beat = ?", (holder, beat)
                )
        return {self._holder, *self._beats}

    def _balance(self, living: set[str]) -> None:
        owners = self._owners()
        # After the epochs are read: a migration that commits later raises them, so none is taken.
        if self._db.rows(_FORMATS) != self._formats:
            self._db.rollback()
            raise Outdated
        self.wanted = tuple(name for name in owners if name not in self.closing)
        self.held = {
            name: epoch
            for name, epoch in self.held.items()
            if name in owners and owners[name][0] == epoch
        }
        loads = Counter(owner for _, owner in owners.values())
        # Those who have the most keep the remainder, so that no shard moves without need.
        rank = sorted(living, key=lambda holder: (-loads[holder], holder)).index(self._holder)
        each, remainder = divmod(len(owners), len(living))
        share = each + (rank < remainder)
        for shard in list(self.held)[share:]:
            self._give_up(shard)
        for shard, (epoch, owner) in owners.items():
            is_free = owner not in living or (owner == self._holder and shard not in self.held)
            if is_free and len(self.held) < share:
                self._take(shard, epoch)

    def _take(self, shard: str, epoch: int) -> None:
        if self._db.execute(
            "UPDATE shards SET epoch = epoch + 1, holder = ? WHERE name = ? AND epoch = ?",
            (self._holder, shard, epoch),
        ):
            self.held[shard] = epoch + 1

    def _give_up(self, shard: str) -> None:
        self._db.execute(
            "UPDATE shards SET holder = NULL WHERE name = ? AND epoch = ?",
            (shard, self.held.pop(shard)),
        )
