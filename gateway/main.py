"""The gateway as a process: start, serve, stop."""

import asyncio
import gc
import logging
import time
from contextlib import suppress
from itertools import count

from gateway import banner, doors, listeners, tls
from gateway.bus_client import BusClient
from gateway.state import Gateway
from proto.errors import Refusal
from proto.process import folder
from proto.process.lifecycle import Process
from proto.settings import Settings

log = logging.getLogger(__name__)

_GOODBYE_SECONDS = 1.0


def check(settings: Settings) -> None:
    """All that can fail at a start, except binding the ports."""
    if doors.enabled(settings).keys() & {*settings.tls_doors, "xmpp"}:
        tls.server_context(settings)


async def serve(process: Process) -> None:
    settings = process.settings
    listeners.allow_many_connections()
    enabled = doors.enabled(settings)
    bound = {name: listeners.bind(name, settings.host, port) for name, (_, port) in enabled.items()}
    is_private = all(map(listeners.is_loopback, bound.values()))
    bus = BusClient(process, _claim_slot(process), _next_boot(process))
    gateway = Gateway(settings, bus)
    gateway.tls = {bound[name] for name in settings.tls_doors & bound.keys()}
    servers = [await door.open(gateway, bound[name]) for name, (door, _) in enabled.items()]
    gc.freeze()

    async def announce() -> None:
        await banner.wait_for_shards(bus, [door for door, _ in enabled.values()])
        bus.socket.publish(process.started())
        if not process.restarts:
            text = banner.banner(settings, enabled, is_private=is_private)
            if settings.logs_json:
                log.info("%s", text)
            else:
                print(text, flush=True)

    async with asyncio.TaskGroup() as group:
        polls = gateway.revocations.run(), gateway.banned_addresses.run()
        tasks = list(map(group.create_task, (bus.run(), *polls, announce())))
        while not process.stopping:
            await asyncio.sleep(0.1)
        await _say_goodbye(gateway)
        for task in tasks:
            task.cancel()
    servers.clear()


async def _say_goodbye(gateway: Gateway) -> None:
    """Workers that are stopping too never answer; the next boot closes what is left."""
    for client in list(gateway.clients):
        client.dismiss(Refusal("shutdown", "The server is shutting down."))
    with suppress(TimeoutError):
        async with asyncio.timeout(_GOODBYE_SECONDS):
            while gateway.clients:
                await asyncio.sleep(0.02)


def _claim_slot(process: Process) -> int:
    """The lowest that no living gateway of this name holds. Each slot has links of its own.

    So a gateway that follows a dead one replaces its links, and one beside a living one does not.
    """
    data = process.settings.data
    return next(n for n in count() if folder.lock(data, f"{process.name}#{n}") is not None)


def _next_boot(process: Process) -> int:
    """Rises even if the clock is set back (the file) or the file is lost (the clock)."""
    file = process.settings.data / "run" / f"{process.name}.boot"
    last = 0
    with suppress(OSError, ValueError):
        last = int(file.read_text())
    boot = max(last + 1, time.time_ns() // 1_000_000)
    with suppress(OSError):  # a full disk
        file.write_text(str(boot))
    return boot
