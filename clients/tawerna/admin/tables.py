"""Tables for the terminal."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import timedelta

from rich.console import Console
from rich.table import Table

from proto.messages.processes import Status

Columns = Mapping[str, Callable[[Status], object]]

_LEFT = ("name", "host", "shards")
USUAL: Columns = {
    "pid": lambda status: status.pid,
    "uptime": lambda status: timedelta(seconds=int(status.uptime)),
    "restarts": lambda status: status.restarts,
    "backlog": lambda status: status.backlog,
    "shards": lambda status: " ".join(status.shards) or _role(status),
}


def console() -> Console:
    """Into a pipe, a row stays on one line."""
    made = Console(markup=False, highlight=False, emoji=False)
    if not made.is_terminal:
        made.width = 10_000
    return made


def in_order(statuses: Iterable[Status]) -> list[Status]:
    return sorted(statuses, key=lambda s: (s.kind, len(s.name), s.name, s.is_draining, s.uptime))


def of_processes(statuses: Sequence[Status], columns: Columns = USUAL) -> Table:
    shown: dict[str, Callable[[Status], object]] = {"name": lambda status: status.label}
    if len({status.site for status in statuses}) > 1:
        shown["host"] = lambda status: status.host
    shown |= columns
    table = Table(box=None, pad_edge=False, collapse_padding=True)
    for title in shown:
        table.add_column(
            title, justify="left" if title in _LEFT else "right", no_wrap=title != "shards"
        )
    for status in statuses:
        table.add_row(*(str(cell(status)) for cell in shown.values()))
    return table


def _role(status: Status) -> str:
    if status.is_draining:
        left = timedelta(seconds=int(status.drain_left or 0))
        return f"(draining {counted(status.connections, 'connection')}, {left} left)"
    if status.kind == "gateway":
        return f"({counted(status.connections, 'connection')})"
    return "" if status.kind == "broker" else "(standby)"


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"
