"""Asks running processes whether they could start again, before any is stopped."""

from collections.abc import Iterable

from clients.tawerna.remote import NoAnswer, Remote
from proto.messages.processes import CheckStart, Status
from proto.process.preflight import CHECK_SECONDS


def start_mistakes(remote: Remote, processes: Iterable[Status]) -> list[str]:
    """What would keep these processes from starting: settings, world, certificate or store.

    Each is judged on its own machine, with its own settings, by the version that is installed
    there now. A line begins with the names of those that it concerns.
    """
    found: dict[str, list[str]] = {}
    for process in processes:
        for mistake in _mistakes(remote, process):
            found.setdefault(mistake, []).append(process.name)
    return [f"{', '.join(names)}: {mistake}" for mistake, names in found.items()]


def _mistakes(remote: Remote, process: Status) -> tuple[str, ...]:
    try:
        return remote.ask(process.address, CheckStart(), CHECK_SECONDS + 5).mistakes
    except NoAnswer:
        return ("It did not answer the check.",)
