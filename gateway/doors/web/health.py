"""`/healthz` for a load balancer or a watchdog, and `/metrics` for Prometheus."""

import asyncio
import hmac
from collections.abc import Iterable

from aiohttp import web

from gateway import banner, doors
from gateway.doors.web.proxies import is_surely_local
from gateway.state import Gateway
from proto.messages.processes import BROKER, ListProcesses, Processes
from proto.process import installed

_PATIENCE = 1.0
_STALLED_AFTER = 5.0


def routes(gateway: Gateway) -> list[web.RouteDef]:
    open_doors = [door for door, _ in doors.enabled(gateway.settings).values()]

    installed.preload_modules("gateway.doors.web.metrics")

    async def processes() -> Processes:
        try:
            async with asyncio.timeout(_PATIENCE):
                return await gateway.bus.ask(BROKER, ListProcesses())
        except TimeoutError:
            raise web.HTTPServiceUnavailable(text=f"down: {BROKER}\n") from None

    async def healthz(_: web.Request) -> web.Response:
        if down := shards_down(await processes(), open_doors, gateway.bus.stalled(_STALLED_AFTER)):
            raise web.HTTPServiceUnavailable(text=f"down: {' '.join(down)}\n")
        return web.Response(text="ok\n")

    async def metrics(request: web.Request) -> web.Response:
        settings = gateway.settings
        if not (is_surely_local(request, settings) or _has_token(request, settings.metrics_token)):
            raise web.HTTPForbidden(
                text="Metrics need TAWERNA_METRICS_TOKEN as a bearer token, except from loopback"
                " on a server with no proxy.\n"
            )
        from gateway.doors.web.metrics import response  # prometheus-client is slow to import

        return response((await processes()).statuses)

    return [web.get("/healthz", healthz), web.get("/metrics", metrics)]


def shards_down(
    processes: Processes, open_doors: Iterable[doors.Door], stalled: set[str]
) -> list[str]:
    """Those that a door needs or a worker expects, if nobody holds them or they commit nothing."""
    wanted = {shard for status in processes.statuses for shard in status.wanted}
    answering = set(processes.shards) - stalled
    return sorted({*banner.missing_shards(processes, open_doors), *wanted - answering})


def _has_token(request: web.Request, token: str) -> bool:
    given = request.headers.get("Authorization", "").encode(errors="replace")
    return bool(token) and hmac.compare_digest(given, f"Bearer {token}".encode())
