"""The small parent that keeps one server process running: `python -m … MODULE`.

honcho stops everything when any one process exits, so each Procfile line runs this instead. The
child writes to a pipe several times a second. That says it is ready and not stuck, and tells
the child when the parent has gone. Keep the imports light: a server runs seven of these.
"""

import logging
import os
import select
import signal
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

from proto import settings
from proto.errors import EXIT_CONFIG, ConfigError
from proto.process import folder, logs
from services.runtime import honcho_env
from services.runtime.owner import Owner
from services.runtime.version_check import refuse_newer

log = logging.getLogger(__name__)

STOP_DEADLINE = 4.0
"""honcho sends SIGKILL after 5 s."""
STUCK_AFTER = 15.0
_POLL = 0.1
_STEADY_AFTER = 5.0
_LONGEST_PAUSE = 2.0
_BROKER_STOPS_IN = 1.0


class Parent:
    def __init__(self, module: str, owner: Owner, name: str, lock: int) -> None:
        self._module, self._owner, self._name, self._lock = module, owner, name, lock
        self._stop_by: float | None = None
        self._was_ready = False
        self._since = time.time()

    def stop(self, *_: object) -> None:
        self._stop_by = self._stop_by or time.monotonic() + STOP_DEADLINE

    def run(self) -> int:
        restarts = crashes = 0
        while self._stop_by is None and not self._owner.is_gone:
            started = time.monotonic()
            code = self._run_child(restarts)
            if self._stop_by is not None:
                break
            if code == EXIT_CONFIG and not self._was_ready:
                return code
            # Only a child that keeps failing by itself waits. One that was killed has players.
            is_looping = code not in (0, -signal.SIGKILL)
            crashes = (
                crashes + 1 if is_looping and time.monotonic() - started < _STEADY_AFTER else 0
            )
            cause = f"by signal {-code}" if code < 0 else f"with code {code}"
            log.info("%s ended %s; starting it again.", self._name, cause)
            if crashes > 1:
                time.sleep(min(_POLL * 2 ** min(crashes, 8), _LONGEST_PAUSE))
            restarts += 1
        return 0

    def _run_child(self, restarts: int) -> int:
        beats, pipe = os.pipe()
        os.set_blocking(pipe, False)
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", self._module],
            stdin=subprocess.DEVNULL,
            pass_fds=(pipe, self._lock),
            env={
                **os.environ,
                "TAWERNA_RESPAWN_NAME": self._name,
                "TAWERNA_RESPAWN_COUNT": str(restarts),
                "TAWERNA_RESPAWN_PIPE": str(pipe),
                "TAWERNA_RESPAWN_SINCE": str(self._since),
            },
        )
        os.close(pipe)
        self._watch(child, beats)
        os.close(beats)
        return child.wait()

    def _watch(self, child: "subprocess.Popen[bytes]", beats: int) -> None:
        silence: float | None = None  # counted in polls, so that a suspended laptop is no hang
        while True:
            if select.select([beats], [], [], _POLL)[0]:
                if not os.read(beats, 4096):
                    return
                silence, self._was_ready = 0.0, True
            elif silence is not None:
                silence += _POLL
            if self._owner.is_gone:
                self.stop()
            if self._stop_by is not None:
                is_late = time.monotonic() > self._stop_by
                child.send_signal(signal.SIGKILL if is_late else signal.SIGTERM)
            elif silence is not None and silence > STUCK_AFTER:
                log.warning("%s has been stuck for %.0f s; killing it.", self._name, STUCK_AFTER)
                child.kill()
                silence = None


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
    return parent.run()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
