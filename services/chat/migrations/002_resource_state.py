"""Moves each connection's state out of its hello, where release 0.1 kept it, into a record."""

from typing import Any

import msgpack

_RESOURCE = (
    *("conn", "name", "bare", "jid", "is_plain", "presence", "priority", "directed"),
    *("wants_roster", "wants_carbons", "is_catching_up"),
)
_STANZA = "kind", "type", "id", "to", "payload", "tags", "attributes"


def migrate(db: Any) -> None:
    for conn, packed in db.rows("SELECT conn, hello FROM connections WHERE shard = 'chat'"):
        if not (values := msgpack.unpackb(packed).get(b"chat.Resource")):
            continue
        state = dict(zip(_RESOURCE, values, strict=True))
        if presence := state["presence"]:
            state["presence"] = dict(zip(_STANZA, presence[b"chat.Stanza"], strict=True))
        if state["is_plain"]:
            hello = {b"chat.Listen": [state["name"]]}
        else:
            hello = {b"chat.Bind": [state["name"], state["jid"].partition("/")[2], ""]}
        db.execute(
            "UPDATE connections SET hello = ?, state = ? WHERE shard = 'chat' AND conn = ?",
            (msgpack.packb(hello), msgpack.packb(["chat.Resource", 1, state]), conn),
        )
