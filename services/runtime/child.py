"""One start of a server process, as its respawn parent sees it."""

import logging
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterable, Mapping

from proto.process.control import Control

log = logging.getLogger(__name__)

STUCK_AFTER = 15.0


class Child:
    def __init__(self, module: str, variables: Mapping[str, object], kept: Iterable[int]) -> None:
        """`variables` are named without `TAWERNA_RESPAWN_`. It inherits the `kept` descriptors."""
        self.started = time.monotonic()
        self.failure = ""
        """Why it could not start, if that is known."""
        self.silence: float | None = None
        """Since its last heartbeat; None before the first."""
        self.beats, pipe = os.pipe()
        os.set_blocking(pipe, False)
        own_end, its_end = socket.socketpair(type=socket.SOCK_DGRAM)
        self.control = Control(own_end)
        passed = {**variables, "PIPE": pipe, "CONTROL": its_end.fileno()}
        try:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", module],
                stdin=subprocess.DEVNULL,
                pass_fds=(pipe, its_end.fileno(), *kept),
                env=os.environ | {f"TAWERNA_RESPAWN_{k}": str(v) for k, v in passed.items()},
            )
        except OSError:
            self.close()
            raise
        finally:
            os.close(pipe)
            its_end.close()

    def read_beats(self) -> bool:
        """Call it when `beats` is readable. False if the child has ended."""
        if is_alive := bool(os.read(self.beats, 4096)):
            self.silence = 0.0
        return is_alive

    def note_silence(self, seconds: float, name: str) -> None:
        if self.silence is not None:
            self.silence += seconds
            if self.silence > STUCK_AFTER:
                log.warning("%s has been stuck for %.0f s; killing it.", name, STUCK_AFTER)
                self.process.kill()
                self.silence = None

    def close(self) -> None:
        os.close(self.beats)
        self.control.socket.close()
