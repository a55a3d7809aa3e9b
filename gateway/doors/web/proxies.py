"""Finds who is behind a request that a trusted reverse proxy has forwarded."""

import logging
import re
from collections.abc import Sequence

from aiohttp import HttpVersion10, hdrs, web

from proto import networks
from proto.settings import Settings

log = logging.getLogger(__name__)

_REAL_IP = "X-Real-IP"
_NAMING_A_CLIENT = hdrs.X_FORWARDED_FOR, hdrs.FORWARDED, _REAL_IP
_SIGNS = *_NAMING_A_CLIENT, hdrs.X_FORWARDED_PROTO, hdrs.X_FORWARDED_HOST, hdrs.VIA
_WITH_PORT = re.compile(r"\[(.*)\](?::\w+)?|([\d.]+):\w+")


class Proxies:
    def __init__(self, trusted: Sequence[networks.Network]) -> None:
        self._trusted = trusted
        self._has_advised = False

    def trusts(self, peer: str) -> bool:
        return bool(self._trusted) and networks.is_among(peer, self._trusted)

    def resolve(self, request: web.Request) -> web.Request:
        """The same request with the client's `remote` and `scheme`, if a trusted proxy sent it."""
        client = request.remote or ""
        if not self.trusts(client):
            self._advise(request)
            return request
        hops, scheme = _forwarded(request)
        # Each proxy appends its own peer. All before the first untrusted one is the client's word.
        for hop in reversed(hops):
            if not (host := _host(hop)):
                break
            if not self.trusts(client := str(host)):
                break
        return request.clone(remote=client, scheme="https" if scheme == "https" else request.scheme)

    def _advise(self, request: web.Request) -> None:
        is_forwarded = any(header in request.headers for header in _NAMING_A_CLIENT)
        if is_forwarded and not self._has_advised and _is_from_loopback(request):
            self._has_advised = True
            log.warning(
                "A proxy on this machine forwards requests, and all its visitors count as one"
                " address. To believe its headers, add %s to TAWERNA_TRUSTED_PROXIES.",
                networks.parse_host(request.remote or ""),
            )


def is_surely_local(request: web.Request, settings: Settings) -> bool:
    """A proxy on this machine connects from loopback too, but for somebody else."""
    # All that nginx's plain `proxy_pass` gives away: no HTTP/1.0 client needs that header.
    is_nginx = request.version == HttpVersion10 and request.headers.get(hdrs.CONNECTION) == "close"
    is_proxied = is_nginx or any(header in request.headers for header in _SIGNS)
    expects_proxy = bool(settings.trusted_proxies or settings.public_url)
    return _is_from_loopback(request) and not (is_proxied or expects_proxy)


def _is_from_loopback(request: web.Request) -> bool:
    host = networks.parse_host(request.remote or "")
    return host is not None and host.is_loopback


def _forwarded(request: web.Request) -> tuple[list[str], str]:
    """The addresses, the client's first, and the scheme.

    A proxy passes on the headers that it does not write, so only one kind may count. The order is
    that of how many proxies write each.
    """
    scheme = "".join(_listed(request, hdrs.X_FORWARDED_PROTO)[-1:])
    if hops := _listed(request, hdrs.X_FORWARDED_FOR):
        return hops, scheme.lower()
    if elements := request.forwarded:
        return [each.get("for", "") for each in elements], elements[-1].get("proto", scheme).lower()
    return _listed(request, _REAL_IP)[-1:], scheme.lower()


def _listed(request: web.Request, header: str) -> list[str]:
    return [item.strip() for line in request.headers.getall(header, ()) for item in line.split(",")]


def _host(hop: str) -> networks.Host | None:
    """None for RFC 7239's `unknown` and hidden names too."""
    found = _WITH_PORT.fullmatch(hop)
    return networks.parse_host((found[1] or found[2] or "") if found else hop)
