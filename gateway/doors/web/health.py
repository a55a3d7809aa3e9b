"""`/healthz` for a load balancer or a watchdog, and `/metrics` for Prometheus."""

import asyncio
import hmac
import ipaddress
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

from aiohttp import web

from gateway import banner, doors
from gateway.state import Gateway
from proto.messages.processes import BROKER, ListProcesses, Processes, Status
from proto.process.timings import BOUNDS

_PATIENCE = 1.0
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Real-IP")

_METRICS: dict[str, tuple[str, Callable[[Status], float]]] = {
    "uptime_seconds": ("Time since the process started.", lambda s: round(s.uptime, 1)),
    "restarts_total": ("Times that the process was started again.", lambda s: s.restarts),
    "messages_total": ("Messages handled.", lambda s: s.handled),
    "backlog": ("Messages sent and not yet acknowledged.", lambda s: s.backlog),
    "shards": ("Shards held.", lambda s: len(s.shards)),
    "connections": ("Players' open connections.", lambda s: s.connections),
    "cpu_seconds_total": ("Processor time used.", lambda s: round(s.cpu, 3)),
    "peak_memory_bytes": ("The most resident memory so far.", lambda s: s.peak_memory),
}


def routes(gateway: Gateway) -> list[web.RouteDef]:
    open_doors = [door for door, _ in doors.enabled(gateway.settings).values()]

    async def processes() -> Processes:
        try:
            async with asyncio.timeout(_PATIENCE):
                return await gateway.bus.ask(BROKER, ListProcesses())
        except TimeoutError:
            raise web.HTTPServiceUnavailable(text=f"down: {BROKER}\n") from None

    async def healthz(_: web.Request) -> web.Response:
        if down := banner.missing_shards(await processes(), open_doors):
            raise web.HTTPServiceUnavailable(text=f"down: {' '.join(down)}\n")
        return web.Response(text="ok\n")

    async def metrics(request: web.Request) -> web.Response:
        if not (_is_local(request) or _has_token(request, gateway.settings.metrics_token)):
            raise web.HTTPForbidden(text="Metrics are for loopback, or for a bearer token.\n")
        return web.Response(
            text="".join(f"{line}\n" for line in _exposition((await processes()).statuses)),
            headers={"Content-Type": "text/plain; version=0.0.4"},
        )

    return [web.get("/healthz", healthz), web.get("/metrics", metrics)]


def _is_local(request: web.Request) -> bool:
    """A proxy on this machine connects from loopback too, but for somebody else."""
    if not request.remote or any(header in request.headers for header in _PROXY_HEADERS):
        return False
    address = ipaddress.ip_address(request.remote)
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def _has_token(request: web.Request, token: str) -> bool:
    given = request.headers.get("Authorization", "").encode(errors="replace")
    return bool(token) and hmac.compare_digest(given, f"Bearer {token}".encode())


def _exposition(statuses: Sequence[Status]) -> Iterator[str]:
    labelled = [(f'process="{status.name}",site="{status.site}"', status) for status in statuses]
    for name, (meaning, value) in _METRICS.items():
        yield f"# HELP tawerna_{name} {meaning}"
        yield f"# TYPE tawerna_{name} {'counter' if name.endswith('_total') else 'gauge'}"
        yield from (f"tawerna_{name}{{{labels}}} {value(status)}" for labels, status in labelled)
    name = "tawerna_latency_seconds"
    yield f"# HELP {name} A worker's step, or a gateway's wait for a commit."
    yield f"# TYPE {name} histogram"
    for labels, status in labelled:
        for bound, count in zip(BOUNDS, accumulate(status.timings), strict=True):
            yield f'{name}_bucket{{{labels},le="{str(bound).replace("inf", "+Inf")}"}} {count}'
        yield f"{name}_sum{{{labels}}} {status.timings_total:.6f}"
        yield f"{name}_count{{{labels}}} {sum(status.timings)}"
