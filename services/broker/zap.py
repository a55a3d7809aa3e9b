"""Decides who may join a bus on TCP: ZeroMQ asks it about each handshake (RFC 27, ZAP)."""

import logging
from functools import cached_property
from pathlib import Path

import zmq
from zmq.utils import z85

from proto.transport import bus, keys

log = logging.getLogger(__name__)


class ZapAuthenticator:
    """Make it before any socket listens: with nobody to ask, ZeroMQ admits every key."""

    def __init__(self, data: Path) -> None:
        self._data = data
        self._last_refused = b""
        self.socket: bus.Socket = zmq.Context.instance().socket(zmq.REP)
        self.socket.set(zmq.LINGER, 0)
        self.socket.bind("inproc://zeromq.zap.01")

    def answer(self) -> None:
        version, number, _, address, _, mechanism, *credentials = self.socket.recv_multipart()
        is_known = mechanism == b"CURVE" and self._knows(z85.encode(credentials[0]).decode())
        if not is_known and address != self._last_refused:
            self._last_refused = address
            log.warning("Refused an unknown key from %s.", address.decode())
        self.socket.send_multipart([version, number, b"200" if is_known else b"400", b"", b"", b""])

    @cached_property
    def _own(self) -> str:
        return keys.load(self._data).public

    def _knows(self, public: str) -> bool:
        # Read each time, so that a new machine needs no restart.
        return public == self._own or public in keys.allowed(self._data)
