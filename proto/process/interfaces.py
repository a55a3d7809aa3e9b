"""How other machines on the local network can reach this one."""

import socket

import psutil

_UNREACHABLE = ("127.", "169.254.")


def lan_addresses() -> list[str]:
    """The IPv4 addresses of the interfaces that are up; with none, the machine's name."""
    down = {name for name, status in psutil.net_if_stats().items() if not status.isup}
    return [
        found.address
        for name, addresses in psutil.net_if_addrs().items()
        for found in addresses
        if name not in down
        and found.family == socket.AF_INET
        and not found.address.startswith(_UNREACHABLE)
    ] or [socket.gethostname()]
