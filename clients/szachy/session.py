"""A logged-in session on one server. It reconnects and logs in again when its connection drops."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from clients.szachy.address import Address
from clients.szachy.connection import Connection
from clients.szachy.errors import ClientError
from clients.szachy.login import Login, LoginRefused
from clients.szachy.screen import Screen
from proto.wire.documents import Value
from proto.wire.xml import Element

_PATIENCE = 10
_QUIET = 20
"""Seconds of silence after which we ask whether the server is still there."""
_FIRST_PAUSE, _LONGEST_PAUSE = 0.2, 3.0


class Session:
    def __init__(self, address: Address, login: Login, screen: Screen) -> None:
        self.address, self.login, self._screen = address, login, screen
        self._connection: Connection | None = None
        self._settling: deque[asyncio.Event] = deque()
        self.asked_password = ""
        """The last one sent with `password` or `register`. The server's `ok` confirms it."""

    @property
    def is_connected(self) -> bool:
        return self._connection is not None

    async def connect(self) -> None:
        connection = await Connection.open(self.address)
        try:
            async with asyncio.timeout(3 * _PATIENCE):
                await self.login.enter(connection)
            self._connection = connection
        except OSError:
            raise ClientError(f"{self.address} did not finish the login.") from None
        finally:
            if self._connection is None:
                connection.close()

    def send(self, tag: str, text: str = "", /, **attributes: Value) -> None:
        if self._connection is None:
            raise ClientError(f"Not connected to {self.address} just now. Try again in a moment.")
        self._connection.send(tag, text, **attributes)

    async def settle(self) -> None:
        """Waits until all that was sent has been answered: the server answers in order."""
        if self._connection:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._ping(self._connection).wait(), _PATIENCE)

    async def run(self, hear: Callable[[Element], None], on_return: Callable[[], None]) -> None:
        """Until cancelled, or until the administrator kicks this player."""
        while self._connection:
            try:
                await self._listen(self._connection, hear)
                return
            except OSError:
                self._screen.warn(f"Lost the connection to {self.address}. Reconnecting…")
            finally:
                self._connection.close()
                self._connection = None
                while self._settling:
                    self._settling.popleft().set()
            if await self._reconnect():
                self._screen.news(f"Connected again, as {self.login.name}.")
                on_return()

    async def _listen(self, connection: Connection, hear: Callable[[Element], None]) -> None:
        while True:
            try:
                async with asyncio.timeout(_QUIET):
                    document = await connection.receive()
            except TimeoutError:
                if self._settling:
                    raise
                self._ping(connection)
                continue
            if document.tag == "about" and self._settling:
                self._settling.popleft().set()
                continue
            hear(document)
            if document.get("code") == "kicked":
                return

    def _ping(self, connection: Connection) -> asyncio.Event:
        connection.send("about")
        self._settling.append(asyncio.Event())
        return self._settling[-1]

    async def _reconnect(self) -> bool:
        pause = _FIRST_PAUSE
        while self._connection is None:
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE)
            try:
                await self.connect()
            except LoginRefused as refusal:
                self._screen.warn(str(refusal))
                return False
            except ClientError:
                continue
        return True
