"""`tawerna admin top`."""

import math
import time
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import click
from rich.console import Group, RenderableType
from rich.live import Live

from clients.marynarz.options import SECONDS
from clients.tawerna.admin import tables
from clients.tawerna.remote import NoAnswer, Remote, running_server
from proto.messages.processes import Status
from proto.process import timings

_LOOKS_KEPT = 5
_LEGEND = "p50, p99: a worker's step, or a gateway's wait for a commit, in ms at most."


class Trend:
    """One process's last few statuses."""

    def __init__(self) -> None:
        self._seen: deque[Status] = deque(maxlen=_LOOKS_KEPT)

    def note(self, status: Status) -> None:
        if self._seen and self._seen[-1].pid != status.pid:
            self._seen.clear()
        self._seen.append(status)

    def per_second(self, field: str, scale: float = 1) -> str:
        old, new = self._seen[0], self._seen[-1]
        seconds = new.uptime - old.uptime
        growth = getattr(new, field) - getattr(old, field)
        return f"{scale * growth / seconds:.0f}" if seconds else "-"

    def milliseconds(self, share: float) -> str:
        pairs = zip(self._seen[0].timings, self._seen[-1].timings, strict=True)
        bound = timings.percentile([new - old for old, new in pairs], share)
        if bound is None:
            return "-"
        return f">{timings.BOUNDS[-2] * 1000:g}" if bound == math.inf else f"{bound * 1000:g}"


@click.command()
@click.option("--every", type=SECONDS, default=1.0, help="Seconds per view.")
@click.option("--count", type=click.IntRange(1), help="Stop after this many views.")
def top(every: float, count: int | None) -> None:
    """Watch each process live, with its rates and latencies."""
    console = tables.console()
    with running_server() as remote, suppress(KeyboardInterrupt):
        views = _views(remote, every)
        if count or not console.is_terminal:
            for view in islice(views, 1, count and count + 1):  # the first has no rates yet
                console.print(view, "")
            return
        with Live(console=console, screen=True, auto_refresh=False) as live:
            for view in views:
                live.update(Group(view, "Ctrl-C stops."), refresh=True)


def _views(remote: Remote, every: float) -> Iterator[RenderableType]:
    trends: dict[tuple[str, str], Trend] = defaultdict(Trend)

    def trend(status: Status) -> Trend:
        return trends[status.label, status.site]

    columns: tables.Columns = {
        **{title: tables.USUAL[title] for title in ("pid", "uptime", "restarts", "backlog")},
        "msg/s": lambda status: trend(status).per_second("handled"),
        "p50": lambda status: trend(status).milliseconds(0.5),
        "p99": lambda status: trend(status).milliseconds(0.99),
        "cpu%": lambda status: trend(status).per_second("cpu", 100),
        "MiB": lambda status: status.peak_memory >> 20,
        "shards": lambda status: "draining" if status.is_draining else len(status.shards) or "",
    }
    while True:
        try:
            statuses = tables.in_order(remote.processes().statuses)
        except NoAnswer:
            yield f"{time.strftime('%X')}  The broker is not answering."
        else:
            for status in statuses:
                trend(status).note(status)
            connections = tables.counted(sum(s.connections for s in statuses), "connection")
            heading = f"{time.strftime('%X')}  Tawerna on {statuses[0].store}, {connections}\n"
            yield Group(heading, tables.of_processes(statuses, columns), "", _LEGEND)
        time.sleep(every)
