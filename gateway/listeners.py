"""Binds the ports or inherits them, and explains a failure in one line."""

import errno
import ipaddress
import os
import resource
import socket
from collections.abc import Mapping
from contextlib import suppress

from gateway.doors import BACKLOG
from proto.errors import ConfigError

_KEEPALIVE = {"TCP_KEEPIDLE": 120, "TCP_KEEPINTVL": 20, "TCP_KEEPCNT": 4}


def label(host: str, port: int) -> str:
    """Names a socket from one gateway to the next, which may give the port to another door."""
    return f"{host}:{port}"


def take_over(
    host: str, ports: Mapping[str, int], inherited: Mapping[str, int]
) -> dict[str, socket.socket]:
    """A socket for each door: the last gateway's if it had that address, or else a new one."""
    spare, bound = dict(inherited), {}
    for door, port in ports.items():
        kept = spare.pop(label(host, port), None)
        bound[door] = bind(door, host, port) if kept is None else socket.socket(fileno=kept)
        _tune(bound[door])
    for descriptor in spare.values():
        os.close(descriptor)
    return bound


def bind(door: str, host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server(
            (host, port), family=family, backlog=BACKLOG, dualstack_ipv6=host == "::"
        )
    except OSError as error:
        variable = f"TAWERNA_{door.upper()}_PORT"
        match error.errno:
            case errno.EADDRINUSE:
                cause = f"Address already in use. Stop what uses it, or set {variable}"
            case errno.EACCES:
                cause = f"Permission denied. Set {variable} to 1024 or more"
            case _:
                cause = "it is not an address of this machine. Check TAWERNA_HOST"
        raise ConfigError(f"Cannot listen on {host}:{port}: {cause}.") from None


def _tune(listener: socket.socket) -> None:
    """Connections inherit these options."""
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # A laptop that leaves the network closes nothing, and would stay logged in for ever.
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in _KEEPALIVE.items():
        if hasattr(socket, name):
            listener.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


def is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def allow_many_connections() -> None:
    """The usual soft limit of 1,024 descriptors is less than one campus."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 1 << 20 if hard == resource.RLIM_INFINITY else hard
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
