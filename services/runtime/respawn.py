"""The small parent that keeps one server process running: `python -m … MODULE`.

honcho stops everything when any one process exits, so each Procfile line runs this instead. The
child writes to a pipe several times a second. That says it is ready and not stuck, and tells
the child when the parent has gone. Keep the imports light: a server runs seven of these.

Like nginx's master process, it also holds a gateway's listening sockets, so that they stay open
from one start to the next, and it can start a successor while the old gateway drains.
"""

import json
import logging
import os
import select
import signal
import sys
import time
from itertools import count
from pathlib import Path

from proto import settings
from proto.errors import EXIT_CONFIG, ConfigError
from proto.process import control, folder, installed, logs
from services.runtime import honcho_env
from services.runtime.child import Child
from services.runtime.owner import Owner
from services.runtime.version_check import refuse_newer

log = logging.getLogger(__name__)

STOP_DEADLINE = 4.0
"""honcho sends SIGKILL after 5 s."""
_POLL = 0.1
_STEADY_AFTER = 5.0
_LONGEST_PAUSE = 2.0
_BROKER_STOPS_IN = 1.0


class Parent:
    def __init__(self, module: str, owner: Owner, name: str, lock: int) -> None:
        self._module, self._owner, self._name, self._lock = module, owner, name, lock
        self._children: list[Child] = []
        """The current one, its successor, and those that drain."""
        self._current: Child | None = None
        self._successor: Child | None = None
        self._sockets: dict[str, int] = {}
        self._restarts = self._crashes = self._exit_code = 0
        self._start_at = 0.0
        self._stop_by: float | None = None
        self._was_ready = False
        self._since = time.time()

    def stop(self, *_: object) -> None:
        self._stop_by = self._stop_by or time.monotonic() + STOP_DEADLINE

    def run(self) -> int:
        while self._stop_by is None or self._children:
            if self._owner.is_gone:
                self.stop()
            if self._stop_by is not None:
                self._keep_sockets({})
                is_late = time.monotonic() > self._stop_by
                for child in self._children:
                    child.process.send_signal(signal.SIGKILL if is_late else signal.SIGTERM)
            elif not (self._current or self._successor) and time.monotonic() >= self._start_at:
                self._current = self._start(is_successor=False)
            self._watch()
        return self._exit_code

    def _start(self, *, is_successor: bool) -> Child | None:
        variables = {
            "NAME": self._name,
            "COUNT": self._restarts + is_successor,
            "SINCE": self._since,
            "SOCKETS": json.dumps(self._sockets),
            "SUCCESSOR": "1" if is_successor else "",
        }
        try:
            child = Child(self._module, variables, [self._lock, *self._sockets.values()])
        except OSError as error:  # an installation may be replacing the interpreter
            self._report_failure(f"Cannot run {sys.executable}: {error.strerror}.")
            self._start_at = time.monotonic() + _LONGEST_PAUSE
            return None
        self._children.append(child)
        return child

    def _watch(self) -> None:
        before = time.monotonic()
        sources = [
            source for one in self._children for source in (one.beats, one.control.socket.fileno())
        ]
        readable = select.select(sources, [], [], _POLL)[0]
        passed = min(time.monotonic() - before, _POLL)  # so that a suspended laptop is no hang
        for child in list(self._children):
            for notice in child.control.receive():
                self._obey(child, notice)
            if child.beats not in readable:
                child.note_silence(passed, self._name)
            elif child.read_beats():
                self._was_ready = True
            else:
                self._reap(child)
        late = self._successor
        if late and time.monotonic() - late.started > control.SUCCESSOR_SECONDS:
            late.failure = f"It was not ready in {control.SUCCESSOR_SECONDS} s."
            late.process.kill()

    def _obey(self, child: Child, notice: control.Notice) -> None:
        if notice.word == control.FAILED:
            child.failure = notice.text
        elif notice.word == control.LISTENING:
            self._keep_sockets(dict(zip(notice.text.split(), notice.descriptors, strict=False)))
            if child is self._successor:
                if self._current:
                    log.info(
                        "%s is replaced; pid %d drains.", self._name, self._current.process.pid
                    )
                    self._current.control.send(control.DRAIN)
                self._current, self._successor = child, None
                self._restarts += 1
        elif notice.word == control.REPLACE and child is self._current and self._stop_by is None:
            self._successor = self._successor or self._start(is_successor=True)

    def _keep_sockets(self, sockets: dict[str, int]) -> None:
        for descriptor in self._sockets.values():
            os.close(descriptor)
        self._sockets = sockets

    def _reap(self, child: Child) -> None:
        self._children.remove(child)
        child.close()
        code = child.process.wait()
        cause = f"by signal {-code}" if code < 0 else f"with code {code}"
        if self._stop_by is not None:
            return
        if child is self._successor:
            self._successor = None
            self._report_failure(child.failure or f"It ended {cause}. The server's log says why.")
        elif child is not self._current:
            ending = f"ended {cause}" if code else "has ended"
            log.info("The draining %s (pid %d) %s.", self._name, child.process.pid, ending)
        elif code == EXIT_CONFIG and not self._was_ready:
            self._exit_code = code
            self.stop()
        else:
            log.info("%s ended %s; starting it again.", self._name, cause)
            self._plan_restart(child, code)

    def _plan_restart(self, ended: Child, code: int) -> None:
        """Only a child that keeps failing by itself waits. One that was killed has players."""
        now = time.monotonic()
        is_looping = code not in (0, -signal.SIGKILL) and now - ended.started < _STEADY_AFTER
        self._crashes = self._crashes + 1 if is_looping else 0
        self._current = None
        self._restarts += self._successor is None
        if self._crashes > 1:
            self._start_at = now + min(_POLL * 2 ** min(self._crashes, 8), _LONGEST_PAUSE)
            self._keep_sockets({})  # a refusal is better than a wait with no end

    def _report_failure(self, why: str) -> None:
        log.error("A new %s did not start: %s", self._name, why)
        if self._current:
            self._current.control.send(control.FAILED, why)


def _lock(data: Path, name: str, patience: float) -> int | None:
    deadline = time.monotonic() + patience
    while (lock := folder.lock(data, name)) is None and time.monotonic() < deadline:
        time.sleep(_POLL)
    return lock


def _claim(kind: str, given: str | None) -> tuple[str, int]:
    """Locks the name that honcho gave, or else the first free one of this kind."""
    configured = settings.load()
    if configured.bus:
        from proto.transport import keys  # it imports ZeroMQ

        keys.load(configured.data)
    data, elsewhere = configured.data, os.environ.get("TAWERNA_RESPAWN_TAKEN", "").split()
    # A server whose honcho was killed a moment ago is still stopping. Its broker goes first.
    patience = 0.0 if not given else _BROKER_STOPS_IN if kind == "broker" else STOP_DEADLINE
    for number in count(1):
        name = given or f"{kind}.{number}"
        if name not in elsewhere and (lock := _lock(data, name, patience)) is not None:
            logs.start(configured, name)
            if not configured.database_url:
                refuse_newer(data)
            return name, lock
        if given or kind == "broker":
            break
    raise ConfigError(
        f"The data folder {data} is in use by another server. Stop that one, or set TAWERNA_DATA."
    )


def main(module: str) -> int:
    kind = module.rpartition(".")[2]
    given = os.environ.get("HONCHO_PROCESS_NAME")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    signal.signal(signal.SIGINT, lambda *_: sys.exit(0))
    try:
        warnings = honcho_env.correct()
        parent = Parent(module, Owner(), *_claim(kind, given))
    except ConfigError as error:
        if given and kind != "broker":
            time.sleep(STOP_DEADLINE)  # the broker says it for all, and honcho then stops this one
        log.error("%s", error)
        return EXIT_CONFIG
    if kind == "broker":
        for warning in warnings:
            log.warning("%s", warning)
    signal.signal(signal.SIGTERM, parent.stop)
    signal.signal(signal.SIGINT, parent.stop)
    installed.guard()
    return parent.run()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
