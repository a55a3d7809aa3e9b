"""One connection to a chess server."""

import asyncio
import socket
import ssl
from typing import Self

from clients.szachy.address import Address
from clients.szachy.errors import ClientError
from clients.tls import explain_tls_error
from proto.errors import Refusal
from proto.wire.documents import DocumentReader, Stray, Value, element
from proto.wire.xml import Element

_PATIENCE = 6
_LARGEST_ANSWER = 8 * 1024 * 1024


class Connection:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self._documents = DocumentReader()
        self._documents.splitter.limit = _LARGEST_ANSWER

    @classmethod
    async def open(cls, address: Address) -> Self:
        """Returns after the server's welcome, or raises a `ClientError` that gives the cause."""
        connection = None
        try:
            async with asyncio.timeout(_PATIENCE):
                connection = cls(*await asyncio.open_connection(*address[:2], ssl=address.tls))
                if (await connection.receive()).tag == "welcome":
                    return connection
        except (OSError, UnicodeError) as error:
            if connection is None:
                raise ClientError(_explain(address, error)) from None
        connection.close()
        raise ClientError(
            f"Something listens at {address}, but it does not greet like a chess server. "
            "Check the port, and whether it needs --tls."
        )

    def send(self, tag: str, text: str = "", /, **attributes: Value) -> None:
        self._writer.write(f"{element(tag, attributes.items(), text)}\n".encode())

    async def receive(self) -> Element:
        """Raises an `OSError` when the connection is of no more use."""
        try:
            while (document := self._documents.next()) is None:
                if not (data := await self._reader.read(65536)):
                    raise ConnectionError("closed")
                self._documents.feed(data)
        except Refusal as refusal:
            raise ConnectionError(refusal.text) from None
        if document is Stray.TEXT:
            raise ConnectionError("not XML")
        return document

    def close(self) -> None:
        self._writer.close()


def _explain(address: Address, error: Exception) -> str:
    match error:
        case socket.gaierror() | UnicodeError():
            return f"No machine is named {address.host}."
        case ssl.SSLError():
            return f"Cannot connect to {address}: {explain_tls_error(error)}"
        case TimeoutError():
            return f"{address} does not answer. It may be switched off, or behind a firewall."
    return (
        f"Nothing listens at {address}. Check the port, and that `szachy --run-server` runs there."
    )
