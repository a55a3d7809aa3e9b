"""Refuses a folder of SQLite files if a newer Tawerna wrote any of them, and changes no byte.

`migrate` refuses such a store too, but that is late. By then the other services have written to
theirs, and a connection that may write folds the log into the file when it closes.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

from proto.errors import ConfigError
from services.runtime.migrate import folder_of, pending


def refuse_newer(folder: Path) -> None:
    for file in sorted(folder.glob("*.db")):
        try:
            migrations, stored = folder_of(file.stem), _formats(file)
        except (ConfigError, sqlite3.Error):
            continue  # it is nobody's, or still empty, or its service will say what is wrong
        pending(file.stem, migrations, stored)


def _formats(file: Path) -> dict[str, int]:
    # Even a reader would leave an empty log beside a file that has none.
    has_log = file.with_name(f"{file.name}-wal").exists()
    uri = f"{file.absolute().as_uri()}?{'mode=ro' if has_log else 'immutable=1'}"
    with closing(sqlite3.connect(uri, uri=True)) as db:
        return dict(db.execute("SELECT part, version FROM formats"))
