"""Who owns which name, as learnt from the statuses that processes keep sending."""

from typing import NamedTuple

from proto.messages.processes import EVERY_WORKER, Status

FORGET_AFTER = 2.0


class _Heard(NamedTuple):
    at: float
    status: Status


class Routes:
    def __init__(self) -> None:
        self._processes: dict[tuple[str, str, int], _Heard] = {}
        self._owners: dict[bytes, bytes] = {}
        self._workers: list[bytes] = []

    @property
    def statuses(self) -> list[Status]:
        return [heard.status for heard in self._processes.values()]

    def note(self, status: Status, now: float) -> None:
        key = status.name, status.site, status.slot
        before, self._processes[key] = self._processes.get(key), _Heard(now, status)
        if not before or (before.status.address, before.status.routes) != (
            status.address,
            status.routes,
        ):
            self._rebuild()

    def forget_silent(self, now: float) -> None:
        silent = [key for key, heard in self._processes.items() if now - heard.at > FORGET_AFTER]
        for key in silent:
            del self._processes[key]
        if silent:
            self._rebuild()

    def resolve(self, target: bytes) -> list[bytes]:
        """The socket identities that a message for `target` goes to."""
        if owner := self._owners.get(target):
            return [owner]
        if target.startswith(b"@"):
            return [target]
        name = target.decode()
        if name == EVERY_WORKER:
            return self._workers
        if name.endswith("/"):
            # The one heard last is the least likely to have just died.
            for _, status in sorted(self._processes.values(), key=lambda heard: -heard.at):
                if any(route.startswith(name) for route in status.routes):
                    return [status.address.encode()]
        return []

    def _rebuild(self) -> None:
        claims = sorted(
            (epoch, name, status.address)
            for status in self.statuses
            for name, epoch in status.routes.items()
        )
        self._owners = {name.encode(): address.encode() for _, name, address in claims}
        self._workers = [status.address.encode() for status in self.statuses if status.shards]
