"""`backup.json`: written last, so that a backup which has it is whole, and can prove it."""

import hashlib
import json
import os
from datetime import datetime
from importlib.metadata import version
from pathlib import Path

from proto.errors import ConfigError

_NAME = "backup.json"
_FORMAT = 1


def _digest(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def write(backup: Path) -> None:
    files = sorted(file for file in backup.rglob("*") if file.is_file())
    fields = {
        "format": _FORMAT,
        "tawerna": version("tawerna"),
        "made": datetime.now().astimezone().isoformat(timespec="seconds"),
        "files": {file.relative_to(backup).as_posix(): _digest(file) for file in files},
    }
    (backup / _NAME).write_text(json.dumps(fields, indent=2) + "\n")
    for file in (*files, backup / _NAME):
        with file.open("rb") as content:
            os.fsync(content)


def exists(backup: Path) -> bool:
    return (backup / _NAME).exists()


def checked_files(backup: Path) -> list[Path]:
    """Each file of the backup, relative to it."""
    try:
        fields = json.loads((backup / _NAME).read_bytes())
        if fields["format"] > _FORMAT:
            raise ConfigError(f"A newer Tawerna made {backup}. Upgrade to restore it.")
        digests = {Path(name): digest for name, digest in fields["files"].items()}
    except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
        raise ConfigError(f"{backup} is not a finished backup: it has no valid {_NAME}.") from None
    for name, digest in digests.items():
        is_inside = not name.is_absolute() and ".." not in name.parts
        if not (is_inside and (backup / name).is_file() and _digest(backup / name) == digest):
            raise ConfigError(f"The backup is damaged: {backup / name} is missing or has changed.")
    return list(digests)
