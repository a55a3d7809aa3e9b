"""Asks running processes whether they could start again, before any is stopped."""

from collections.abc import Iterable

from clients.tawerna.remote import NoAnswer, Remote
from proto.messages.processes import CheckStart, Status
from proto.process.preflight import CHECK_SECONDS


def start_mistakes(remote: Remote, processes: Iterable[Status], code: str = "") -> list[str]:
    """What would keep these processes from starting: settings, world, certificate or store.

    Each is judged on its own machine, with its own settings, by the version that is installed
    there now. That must have the fingerprint `code`, if one is given. A line begins with the names
    of those that it concerns.
    """
    found: dict[str, list[str]] = {}
    for process in processes:
        for mistake in _mistakes(remote, process, code):
            found.setdefault(mistake, []).append(process.name)
    return [f"{', '.join(names)}: {mistake}" for mistake, names in found.items()]


def _mistakes(remote: Remote, process: Status, code: str) -> tuple[str, ...]:
    try:
        checked = remote.ask(process.address, CheckStart(), CHECK_SECONDS + 5)
    except NoAnswer:
        return ("It did not answer the check.",)
    if code and not checked.mistakes and checked.fingerprint != code:
        return (f"Its installation on {process.host} is not the version that this command is.",)
    return checked.mistakes
