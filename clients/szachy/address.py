"""Where a server listens."""

import re
import ssl
from typing import NamedTuple

from clients.szachy.errors import ClientError
from proto.settings import DEFAULT_PORTS

_ADDRESS = re.compile(
    r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<host>[\w.-]+))(?::(?P<port>[0-9]{1,5}))?", re.I
)
_BARE_V6 = re.compile(r"[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*", re.I)


class Address(NamedTuple):
    host: str
    port: int
    tls: ssl.SSLContext | None = None

    @classmethod
    def parse(cls, text: str, port: int = DEFAULT_PORTS["chess"]) -> "Address":
        """`port` is for an address that has none."""
        found = _ADDRESS.fullmatch(f"[{text}]" if _BARE_V6.fullmatch(text) else text)
        if not (found and 0 < (port := int(found["port"] or port)) < 65536):
            raise ClientError(f"{text} is not an address. Write one like 192.168.1.7:6464.")
        return cls(found["v6"] or found["host"], port)

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"
