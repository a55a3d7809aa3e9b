"""A folder of dated backups, of which only the newest are kept."""

import re
import shutil
import time
from pathlib import Path

from clients.tawerna.backup import manifest
from proto.errors import ConfigError

_DATED = re.compile(r"\d{4}-\d\d-\d\dT\d{6}Z")


def next_in(folder: Path) -> Path:
    """In UTC, so that the names sort by age across a change to winter time."""
    while (target := folder / time.strftime("%Y-%m-%dT%H%M%SZ", time.gmtime())).exists():
        time.sleep(0.1)
    return target


def prune(newest: Path, keep: int) -> list[Path]:
    """Deletes the oldest beside this one, and returns them. What has no dated name is left alone.

    What a failed backup has left is not counted as one, and goes when it is older than all kept.
    """
    dated = [one for one in newest.parent.iterdir() if _DATED.fullmatch(one.name)]
    others = sorted(one for one in dated if one != newest and one.is_dir() and not one.is_symlink())
    kept = [newest, *filter(manifest.exists, reversed(others))][:keep]
    deleted = [
        one for one in others if one not in kept and (manifest.exists(one) or one < min(kept))
    ]
    for old in deleted:
        try:
            shutil.rmtree(old)
        except OSError as error:
            raise ConfigError(f"Cannot delete the old backup {old}: {error.strerror}.") from None
    return deleted
