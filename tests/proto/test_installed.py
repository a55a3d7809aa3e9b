"""A running process imports nothing that was installed after its start."""

import sys

from tests.support import programs

SCRIPT = """
import pathlib, time
from proto.process import installed

installed.guard()
installed.preload_modules("early")
installed.preload_all()
time.sleep(0.05)  # a file's times come from a coarser clock
for name in ("early", "late"):
    pathlib.Path(f"{name}.py").write_text("VERSION = 2")
import early, untouched
print(early.VERSION, untouched.VERSION)
import late
"""


def test_a_changed_file_is_refused_unless_it_was_preloaded(tmp_path):
    for name in ("early", "late", "untouched"):
        (tmp_path / f"{name}.py").write_text("VERSION = 1")
    done = programs.run(sys.executable, "-c", SCRIPT, cwd=tmp_path)
    assert done.stdout == "1 1\n"
    assert "late.py has changed since this process started" in done.stderr
