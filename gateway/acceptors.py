"""Accepts connections on all the doors' sockets, and knows when the last of them has closed."""

import asyncio
from collections.abc import Iterable
from typing import Self

from gateway.doors import BACKLOG
from gateway.handshakes import Handshakes
from gateway.state import Gateway

Server = asyncio.AbstractServer | Handshakes


class Acceptors:
    def __init__(self, servers: list[Server]) -> None:
        self._servers = servers
        # Called after `close`, uvloop's `wait_closed` would not wait for the connections.
        self._waits = [asyncio.create_task(server.wait_closed()) for server in servers]

    @classmethod
    async def start(cls, gateway: Gateway, opened: Iterable[object]) -> Self:
        """Call it once every door has opened: a start that fails must have taken no connection.

        `opened` is what the doors returned, which may be servers that they run themselves.
        """
        loop = asyncio.get_running_loop()
        servers: list[Server] = [one for one in opened if hasattr(one, "wait_closed")]  # type: ignore[misc]
        for listener, protocol in gateway.protocols.items():
            if listener in gateway.tls:
                servers.append(Handshakes(gateway, listener, protocol))
            else:
                servers.append(await loop.create_server(protocol, sock=listener, backlog=BACKLOG))
        made = cls(servers)
        await asyncio.sleep(0)  # the waits begin
        return made

    def close(self) -> None:
        """Closes only this process's descriptors. Who waits to be accepted gets the successor."""
        for server in self._servers:
            server.close()

    @property
    def are_idle(self) -> bool:
        """After `close`: whether every socket that they accepted has closed."""
        return all(wait.done() for wait in self._waits)
