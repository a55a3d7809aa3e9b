"""Moves each connection's watched games out of its stored hello, into a state record."""

from typing import Any

import msgpack


def migrate(db: Any) -> None:
    for shard, conn, hello in db.rows("SELECT shard, conn, hello FROM connections"):
        name, is_host, watching = msgpack.unpackb(hello, strict_map_key=False)[b"chess.Enter"][:3]
        if watching:
            db.execute(
                "UPDATE connections SET hello = ?, state = ? WHERE shard = ? AND conn = ?",
                (
                    msgpack.packb({b"chess.Enter": [name, is_host, []]}),
                    msgpack.packb(["chess.Watched", 1, {"games": watching}]),
                    shard,
                    conn,
                ),
            )
