"""Every message, once, in the order of arrival.

The *shelves* say whose each is. An index like that would cost two scattered pages for each message
in each commit, so it is brought up to date in bulk: every few thousand messages, and before a read.
"""

import secrets
from dataclasses import dataclass

from proto.messages.base import pack, unpack
from proto.messages.delivery import Conn
from services.chat.rules import pages
from services.chat.rules.envelopes import MessageEnvelope
from services.runtime.database import Database, Values

_SHELVE_EVERY = 2000
_PRUNE_AT_ONCE = 2000


@dataclass
class Search:
    owner: str
    most: int
    after: int = 0
    before: int = 2**63 - 1
    peer: str = ""
    nick: str = ""
    is_from_end: bool = False


class Archive:
    def __init__(self, db: Database) -> None:
        self._db = db
        [(newest, self._shelved)] = db.rows("SELECT newest, shelved FROM chat_state")
        self._unshelved: int = db.rows(
            "SELECT count(*) FROM archive WHERE id > ?", (self._shelved,)
        )[0][0]
        archived = db.rows("SELECT max(id) FROM archive")[0][0] or self._shelved
        self.newest: int = max(newest, archived)
        self._stored = self.newest
        self._unwritten: list[Values] = []

    def secret(self) -> bytes:
        """Made at the first start."""
        fresh = secrets.token_hex(16)
        self._db.execute("UPDATE chat_state SET secret = ? WHERE secret = ''", (fresh,))
        return bytes.fromhex(self._db.rows("SELECT secret FROM chat_state")[0][0])

    def next_id(self, wall: float) -> int:
        """Rises across restarts too, even if the clock is set back."""
        self.newest = max(self.newest + 1, int(wall * 1_000_000))
        return self.newest

    def add(self, envelope: MessageEnvelope, sent_to: Conn | None = None) -> None:
        self._unwritten.append((*envelope[:-1], pack(envelope.stanza), sent_to))
        self._unshelved += 1
        self._stored = envelope.id

    def flush(self) -> None:
        if self._stored != self.newest:
            self._stored = self.newest
            self._db.execute("UPDATE chat_state SET newest = ?", (self.newest,))
        if self._unshelved >= _SHELVE_EVERY:
            self._shelve()
        elif self._unwritten:
            self._write()

    def has(self, owner: str, id: int) -> bool:
        """Writes nothing, so that a refusal may follow."""
        if any(row[0] == id and owner in (row[1], row[3]) for row in self._unwritten):
            return True
        sql = "SELECT 1 FROM archive WHERE id = ? AND ? IN (sender, recipient)"
        return bool(self._db.row(sql, (id, owner)))

    def sent_to(self, owner: str, conn: Conn, after: int) -> list[int]:
        """The ids of the messages that were added for this connection of the owner's."""
        self._shelve()
        rows = self._db.rows(
            "SELECT id FROM shelves JOIN archive USING (id)"
            " WHERE owner = ? AND shelves.id > ? AND sent_to = ?",
            (owner, after, conn),
        )
        return [id for (id,) in rows]

    def page(self, search: Search) -> tuple[list[MessageEnvelope], bool]:
        """The messages, oldest first, and whether the search has no more."""
        self._shelve()
        found = self._db.rows(
            "SELECT shelves.id, length(stanza) FROM shelves JOIN archive USING (id)"
            " WHERE owner = ? AND shelves.id > ? AND shelves.id < ? AND ? IN ('', peer)"
            " AND ? IN ('', resource)"
            f" ORDER BY shelves.id {'DESC' if search.is_from_end else 'ASC'} LIMIT ?",
            (search.owner, search.after, search.before, search.peer, search.nick, search.most + 1),
        )
        count = pages.fitting(size for _, size in found[: search.most])
        return [self.envelope(id) for id, _ in sorted(found[:count])], count == len(found)

    def prune(self, before: int) -> bool:
        """Forgets some of the messages older than that id. True if there may be more."""
        old = self._db.rows(
            "SELECT id, sender, recipient FROM archive WHERE id < ? ORDER BY id LIMIT ?",
            (before, _PRUNE_AT_ONCE),
        )
        if old:
            self._shelve()
            self._db.execute_many(
                "DELETE FROM shelves WHERE owner = ? AND id = ?",
                [(owner, id) for id, *owners in old for owner in set(owners)],
            )
            self._db.execute("DELETE FROM archive WHERE id <= ?", (old[-1][0],))
        return len(old) == _PRUNE_AT_ONCE

    def envelope(self, id: int) -> MessageEnvelope:
        [(sender, resource, recipient, stanza)] = self._db.rows(
            "SELECT sender, resource, recipient, stanza FROM archive WHERE id = ?", (id,)
        )
        return MessageEnvelope(id, sender, resource, recipient, unpack(stanza))

    def _write(self) -> None:
        self._db.execute_many("INSERT INTO archive VALUES (?, ?, ?, ?, ?, ?)", self._unwritten)
        self._unwritten.clear()

    def _shelve(self) -> None:
        if not self._unshelved:
            return
        self._write()
        self._db.execute(
            "INSERT INTO shelves SELECT sender, id, recipient FROM archive WHERE id > ?"
            " UNION ALL"
            " SELECT recipient, id, sender FROM archive WHERE id > ? AND recipient <> sender",
            (self._shelved, self._shelved),
        )
        self._shelved, self._unshelved = self._db.rows("SELECT max(id) FROM archive")[0][0], 0
        self._db.execute("UPDATE chat_state SET shelved = ?", (self._shelved,))
