"""Under a bare `honcho start`, reads again the `.env` that honcho has read, and corrects it.

honcho skips a line with `export` or a BOM, and drops the spaces from a value.
"""

import os
from contextlib import suppress
from pathlib import Path

import psutil

from proto.settings import env_file, unknown

_GENERATIONS = 3
"""honcho's copy of itself, perhaps a fork server, and honcho."""


def correct() -> list[str]:
    """Changes this process's environment, once for all its children. Returns warnings."""
    if env_file.ALREADY_READ in os.environ:
        return []
    warnings = []
    for file in _files():
        found = env_file.read(file)
        os.environ.update(found.variables)
        warnings += found.warnings
    os.environ[env_file.ALREADY_READ] = "1"
    return warnings + unknown.warnings(os.environ)


def _files() -> list[Path]:
    """honcho's `-e` and `-d` choose them, and only its command line tells."""
    if (arguments := _honcho_arguments()) is None:
        return []
    if not any(word.startswith(("-e", "--e", "-d", "--a")) for word in arguments):
        return [Path(env_file.NAME)]
    import argparse

    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("-e", "--env", default=env_file.NAME)
    parser.add_argument("-d", "--app-root", default=".")
    options, _ = parser.parse_known_args(arguments)
    return [Path(options.app_root, name.strip()) for name in options.env.split(",")]


def _honcho_arguments() -> list[str] | None:
    if "HONCHO_PROCESS_NAME" not in os.environ:
        return None
    with suppress(psutil.Error):
        process = psutil.Process()
        for _ in range(_GENERATIONS):
            process = psutil.Process(process.ppid())
            words = process.cmdline()
            for index, word in enumerate(words):
                if "honcho" in word and "start" in words[index:]:
                    return words[index + 1 :]
    return None
