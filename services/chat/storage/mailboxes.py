"""Messages that wait for their recipient.

A *notice* is one that only a Jabber client can take, such as an invitation. Someone who uses no
such client never takes them, so they do not fill the mailbox: the oldest make way for the new.
"""

from proto.errors import Refusal
from proto.messages.base import pack, unpack
from services.chat.rules import limits, pages
from services.chat.rules.envelopes import MessageEnvelope
from services.runtime.database import Database


class Mailboxes:
    def __init__(self, db: Database) -> None:
        self._db = db

    def put(self, envelope: MessageEnvelope, *, is_notice: bool) -> None:
        packed = pack(envelope.stanza)
        if is_notice:
            self._db.execute(
                "DELETE FROM mailboxes WHERE recipient = ? AND is_notice = 1 AND id <= ("
                " SELECT id FROM mailboxes WHERE recipient = ? AND is_notice = 1"
                " ORDER BY id DESC LIMIT 1 OFFSET ?)",
                (envelope.recipient, envelope.recipient, limits.OFFLINE_NOTICES - 1),
            )
        else:
            self._check_room(envelope.recipient, len(packed))
        self._db.execute(
            "INSERT INTO mailboxes (id, sender, resource, recipient, stanza, is_notice, size)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            (*envelope[:-1], packed, int(is_notice), len(packed)),
        )

    def take_page(
        self, recipient: str, *, with_notices: bool
    ) -> tuple[list[MessageEnvelope], bool]:
        """The oldest messages, and whether more are waiting."""
        whose, values = "recipient = ? AND is_notice <= ?", (recipient, int(with_notices))
        waiting = self._db.rows(f"SELECT id, size FROM mailboxes WHERE {whose} ORDER BY id", values)
        if not waiting:
            return [], False
        count = pages.fitting(size for _, size in waiting[: limits.PAGE_MESSAGES])
        page, bounds = f"FROM mailboxes WHERE {whose} AND id <= ?", (*values, waiting[count - 1][0])
        rows = self._db.rows(f"SELECT id, sender, resource, stanza {page} ORDER BY id", bounds)
        self._db.execute(f"DELETE {page}", bounds)
        envelopes = [
            MessageEnvelope(id, sender, resource, recipient, unpack(stanza))
            for id, sender, resource, stanza in rows
        ]
        return envelopes, count < len(waiting)

    def _check_room(self, recipient: str, size: int) -> None:
        [(count, total)] = self._db.rows(
            "SELECT count(*), sum(size) FROM mailboxes WHERE recipient = ? AND is_notice = 0",
            (recipient,),
        )
        if count >= limits.OFFLINE_MESSAGES or (total or 0) + size > limits.OFFLINE_BYTES:
            raise Refusal(
                "mailbox-full", "Too many messages are waiting for {address}.", address=recipient
            )
