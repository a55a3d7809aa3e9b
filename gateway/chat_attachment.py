"""A connection's stay in the chat service, which it tells what has been written to the socket."""

from bisect import bisect_right
from collections.abc import Callable
from operator import itemgetter
from typing import Any

from gateway.send_queue import SendQueue
from gateway.session import Session
from proto.messages.base import Message
from proto.messages.chat import SHARD, Checkpoint, Leave, Left, Written
from proto.messages.delivery import Refused

_WAIT_FOR_SLOW_READER = 2.0
"""Seconds, at the end of a connection. What is still unwritten then waits for the next login."""


class ChatAttachment:
    __slots__ = (
        *("_close_by", "_is_due", "_is_leaving", "_on_message", "_queue", "_session"),
        *("_unwritten", "_written", "attachment"),
    )

    def __init__(
        self, session: Session[Any], hello: Message, on_message: Callable[[Message], None]
    ) -> None:
        """`on_message` must write a private message to the session before it returns."""
        self._session, self._on_message = session, on_message
        self._queue = SendQueue(session.transport)
        self._unwritten: list[tuple[int, int]] = []
        """Each checkpoint, after the number of bytes that precede it in the output."""
        self._written = 0
        """The newest checkpoint that has been reached but not yet confirmed, if any."""
        self._is_due = self._is_leaving = False
        self._close_by: float | None = None
        self.attachment = session.attach(SHARD, hello, self.receive, self._leave)

    def receive(self, message: Message) -> None:
        if type(message) is Checkpoint:
            self.add_checkpoint(message.number)
            return
        has_failed = type(message) is Refused and message.code == "internal-error"
        if type(message) is Left or (has_failed and self._is_leaving):
            self._close_by = self._close_by or self._session.loop.time() + _WAIT_FOR_SLOW_READER
            self._session.flush()
            self._confirm()
        if type(message) is not Left:
            self._on_message(message)

    def add_checkpoint(self, number: int) -> None:
        self._unwritten.append((self._session.output_bytes, number))
        self._session.after_flush = self._after_flush
        if not self._is_due:
            self._confirm_later()

    def _confirm_later(self) -> None:
        self._is_due = True
        self._session.gateway.confirmations.add(self._confirm)

    def _after_flush(self) -> None:
        """Looks at once, because a transport that has closed cannot say what it had written."""
        if self._unwritten and self._measure():
            self._session.loop.call_soon(self._measure)  # a WebSocket writes a moment later

    def _measure(self) -> bool:
        """True if more checkpoints may still be reached."""
        session, unwritten = self._session, self._unwritten
        if not unwritten or (queued := self._queue.size(session.has_input_ended)) is None:
            return False
        written_bytes = session.flushed_bytes - queued
        if unwritten[-1][0] <= written_bytes:
            self._written = unwritten[-1][1]
            unwritten.clear()
            return False
        if count := bisect_right(unwritten, written_bytes, key=itemgetter(0)):
            self._written = unwritten[count - 1][1]
            del unwritten[:count]
        return True

    def _confirm(self) -> None:
        self._is_due = False
        has_more = self._measure()
        if self._written:
            self.attachment.send(Written(self._written))
            self._written = 0
        if self._close_by and not (has_more and self._session.loop.time() < self._close_by):
            self.attachment.close()
        elif has_more and self.attachment.is_open:
            self._confirm_later()

    def _leave(self) -> None:
        if not self._is_leaving:
            self._is_leaving = True
            self._confirm()
            self.attachment.send(Leave())
