"""XMPP on its own port, where a stream turns to TLS before anyone logs in (RFC 6120, 5)."""

import asyncio
import socket
from collections.abc import Sequence

from gateway.doors.xmpp import sasl
from gateway.doors.xmpp.session import XmppSession
from gateway.handshakes import limited_handshake
from gateway.state import Gateway
from gateway.tls import Certificate
from proto.wire.xml import Element
from proto.wire.xmpp import ns
from proto.wire.xmpp.markup import element
from proto.wire.xmpp.stream import StreamReader

_STARTTLS = ns.tag(ns.TLS, "starttls")
_TLS_HANDSHAKE = b"\x16"


class TcpSession(XmppSession):
    closing_tag = b"</stream:stream>"

    def __init__(self, gateway: Gateway, certificate: Certificate) -> None:
        super().__init__(gateway, StreamReader())
        self._certificate = certificate
        self._is_encrypted = self._is_handshaking = self._has_spoken = False

    def header(self, **attributes: str) -> str:
        empty = element(
            "stream:stream", xmlns=ns.CLIENT, **{"xmlns:stream": ns.STREAM}, **attributes
        )
        return f"<?xml version='1.0'?>{empty.removesuffix('/>')}>"

    def mechanisms(self) -> Sequence[str]:
        is_allowed = self._is_encrypted or self.gateway.settings.xmpp_insecure
        return sasl.WITH_PASSWORD if is_allowed else ()

    def features(self) -> str:
        if self._is_encrypted or self.name:
            return super().features()
        required = "" if self.mechanisms() else "<required/>"
        return element("starttls", required, xmlns=ns.TLS) + super().features()

    def feed(self, data: bytes) -> None:
        if not self._has_spoken and data.startswith(_TLS_HANDSHAKE):
            self.drop()  # a client that tries direct TLS first goes on to STARTTLS when it fails
            return
        self._has_spoken = True
        super().feed(data)

    def negotiate(self, step: Element) -> None:
        if step.tag != _STARTTLS:
            super().negotiate(step)
        elif self._is_encrypted or self.name:
            self.write(element("failure", xmlns=ns.TLS).encode())
            self.finish()
        else:
            self.spawn(self._start_tls())

    def shut(self) -> None:
        if self._is_handshaking:  # neither XML nor TLS can say anything now
            self.transport.abort()
        super().shut()

    async def _start_tls(self) -> None:
        # What came in the clear must not pass for having come under TLS.
        self.discard_input()
        self.reader, self.is_stream_open = StreamReader(), False
        if self.has_input_ended:
            return
        self.write(element("proceed", xmlns=ns.TLS).encode())
        self.flush()
        self.transport.pause_reading()
        self._is_handshaking = True
        try:
            async with limited_handshake(self.gateway, self.address):
                await self._skip_white_space()
                context = self._certificate.context()
                secure = await self.loop.start_tls(self.transport, self, context, server_side=True)
        except OSError:
            secure = None
        if secure:
            self.transport, self._is_encrypted, self._is_handshaking = secure, True, False
        else:
            self.drop()

    async def _skip_white_space(self) -> None:
        """A keep-alive after `<starttls/>` may come late, and TLS would choke on it."""
        if self.transport.is_closing():
            raise ConnectionResetError
        with self.transport.get_extra_info("socket").dup() as peer:
            peer.setblocking(False)
            while True:
                is_readable = asyncio.Event()
                self.loop.add_reader(peer.fileno(), is_readable.set)
                try:
                    await is_readable.wait()
                finally:
                    self.loop.remove_reader(peer.fileno())
                waiting = peer.recv(1024, socket.MSG_PEEK)
                if not (space := len(waiting) - len(waiting.lstrip())):
                    return
                peer.recv(space)
