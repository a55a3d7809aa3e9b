"""Connects again after the broker has refused a handshake, which ZeroMQ takes as final."""

import errno
import logging
import sys
import time

import zmq

log = logging.getLogger(__name__)
log.addHandler(logging.NullHandler())  # a command, which keeps no log, has its own words for it

RETRY_SECONDS = 1.0
_LOOK_EVERY = 0.1
_REFUSED = zmq.EVENT_HANDSHAKE_FAILED_AUTH | zmq.EVENT_HANDSHAKE_FAILED_PROTOCOL


class Rejoiner:
    """Watches one socket. Make it before the socket connects, and call `poll` often."""

    def __init__(self, socket: "zmq.Socket[bytes]", endpoint: str) -> None:
        self._socket, self._endpoint = socket, endpoint
        self._monitor = socket.get_monitor_socket(_REFUSED | zmq.EVENT_HANDSHAKE_SUCCEEDED)
        self._monitor.linger = 0
        self.is_refused = False
        """From a refusal until a handshake succeeds."""
        self._retry_at: float | None = None
        self._next_look = 0.0

    def poll(self) -> None:
        if (now := time.monotonic()) < self._next_look:
            return
        self._next_look = now + _LOOK_EVERY
        while self._monitor.poll(0):
            # The first frame starts with the event. pyzmq's reader of it would import asyncio.
            event = int.from_bytes(self._monitor.recv_multipart()[0][:2], sys.byteorder)
            is_refused = bool(event & _REFUSED)
            self._retry_at = (self._retry_at or now + RETRY_SECONDS) if is_refused else None
            # One line serves a process: its other sockets have the same key.
            if is_refused != self.is_refused and self._socket.type != zmq.XPUB:
                self._log(is_refused)
            self.is_refused = is_refused
        if self._retry_at is not None and now >= self._retry_at:
            self._retry_at = None
            self._reconnect()

    def close(self) -> None:
        self._socket.disable_monitor()
        self._monitor.close()

    def _reconnect(self) -> None:
        try:
            self._socket.disconnect(self._endpoint)
        except zmq.ZMQError as error:
            if error.errno != errno.ENOENT:
                raise
        self._socket.connect(self._endpoint)

    def _log(self, is_refused: bool) -> None:
        if is_refused:
            log.error(
                "The broker at %s refuses this machine's key. Trying again until it is in the"
                " broker's keys/allowed.",
                self._endpoint,
            )
        else:
            log.info("The broker at %s accepts this machine's key again.", self._endpoint)
