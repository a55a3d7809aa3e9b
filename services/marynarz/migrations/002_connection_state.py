"""Copies each connection's place in the queue and count of errors from its hello to a record."""

from typing import Any

import msgpack


def migrate(db: Any) -> None:
    for shard, conn, hello in db.rows("SELECT shard, conn, hello FROM connections"):
        try:
            _, _, arrival, errors = msgpack.unpackb(hello)[b"marynarz.Join"]
        except (ValueError, TypeError, LookupError):
            continue  # the runtime closes a connection whose hello is damaged
        state = msgpack.packb(("marynarz.Connection", 1, {"arrival": arrival, "errors": errors}))
        db.execute(
            "UPDATE connections SET state = ? WHERE shard = ? AND conn = ?", (state, shard, conn)
        )
