"""Writes the chat service's stanzas to a bound stream."""

from collections.abc import Callable
from typing import Any

from gateway.chat_attachment import ChatAttachment
from gateway.long_output import SLICE
from gateway.session import Session
from proto.messages.base import Message
from proto.messages.chat import Bind, Broadcast, Broadcasts, Deliver
from proto.wire.xmpp import markup


class StanzaRelay(ChatAttachment):
    __slots__ = ("_to", "_write")

    def __init__(
        self, session: Session[Any], hello: Bind, jid: str, on_other: Callable[[Message], None]
    ) -> None:
        super().__init__(session, hello, on_other)
        self._to, self._write = markup.attribute("to", jid).encode(), session.write

    def receive(self, message: Message) -> None:
        if type(message) is Broadcast:
            if len(message.tail) < SLICE:
                self._write(self._to.join((message.head, message.tail)))
            else:
                self._session.write_shared(message.head + self._to, message.tail)
        elif type(message) is Deliver:
            self._write(message.xml)
            if message.letter:
                self.add_checkpoint(message.letter)
        elif type(message) is Broadcasts:
            start = message.head + self._to
            for tail in message.tails:
                self._write(start + tail)
        else:
            super().receive(message)
