"""The server inside `szachy --run-server`."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from clients.szachy.address import Address
from clients.tawerna.launch import PrivateServer, free_port
from proto.process.interfaces import lan_addresses
from proto.settings import Environment

PAGES_ABOVE = 1000
"""How far the web port lies above the chess port. A friend's page relies on it."""
_EVERY_INTERFACE = ("0.0.0.0", "::")


class Hosted(NamedTuple):
    own: Address
    for_friends: Address
    web_port: int | None
    secret: str


@contextmanager
def hosting(port: int, folder: Path) -> Iterator[Hosted]:
    """The server keeps its data under `folder`, unless TAWERNA_DATA says otherwise."""
    env = Environment(os.environ)
    host, secret = env.text("HOST", "0.0.0.0"), secrets.token_urlsafe(18)
    own, public = ("127.0.0.1", lan_addresses()[0]) if host in _EVERY_INTERFACE else (host, host)
    ports = {"chess": port}
    variables = {
        "TAWERNA_HOST": host,
        "TAWERNA_DATA": env.text("DATA", str(folder / f"server-{port}")),
        "TAWERNA_CHESS_HOST_SECRET": secret,
    }
    if web_port := env.port("web", default=free_port(own, port + PAGES_ABOVE)):
        ports["web"] = web_port
        pages = env.text("PUBLIC_URL", f"http://{Address(public, web_port)}")
        variables["TAWERNA_PUBLIC_URL"] = pages
    with PrivateServer(["accounts", "chess", "chat"], ports, variables):
        yield Hosted(Address(own, port), Address(public, port), web_port, secret)
