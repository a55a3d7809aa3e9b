"""Rewrites the tuples of characters, places, locks and creatures as named, versioned records."""

from collections.abc import Callable, Sequence
from typing import Any

import msgpack

_BATCH = 500
Fields = dict[str, Any]


def migrate(db: Any) -> None:
    after = ""
    while rows := db.rows(
        "SELECT key, body FROM characters WHERE key > ? ORDER BY key LIMIT ?", (after, _BATCH)
    ):
        after = rows[-1][0]
        # One statement for each batch, since PostgreSQL takes a round trip for each statement.
        db.execute(
            "UPDATE characters SET body = batch.column2"
            f" FROM (VALUES {', '.join(['(?, ?)'] * len(rows))}) AS batch"
            " WHERE characters.key = batch.column1",
            [value for key, body in rows for value in (key, _converted("character", body))],
        )
    db.execute_many(
        "UPDATE parts SET state = ? WHERE zone = ? AND kind = ? AND id = ?",
        [
            (_converted(kind, state), zone, kind, id)
            for zone, kind, id, state in db.rows("SELECT zone, kind, id, state FROM parts")
        ],
    )


def _converted(kind: str, stored: Any) -> Any:
    """A dead character's empty body stays as it is, and so does a damaged row."""
    try:
        form, fields = _FORMS[kind]
        return msgpack.packb((form, 1, fields(*msgpack.unpackb(stored))))
    except (ValueError, TypeError, KeyError):
        return stored


def _character(race: str, saved_at: float, *body: Any) -> Fields:
    return {"race": race, "saved_at": saved_at, "body": _body(*body)}


def _creature(back_at: float | None, place: str, character: Sequence[Any]) -> Fields:
    return {"place": place, "back_at": back_at, "body": _character(*character)["body"]}


def _site(restock_at: float, items: Any) -> Fields:
    return {"restock_at": restock_at, "items": _items(items)}


def _lock(is_locked: bool, reset_at: float) -> Fields:
    return {"is_locked": is_locked, "reset_at": reset_at}


def _body(*values: Any) -> Fields:
    names = "came_from", "wounds", "ready_at", "heals_at", "grudges", "worn", "backpack"
    body = dict(zip(names, values, strict=True))
    return body | {"worn": _items(body["worn"]), "backpack": _items(body["backpack"])}


def _items(items: Any) -> list[Fields]:
    return [
        {"kind": kind, "dropped_at": dropped_at, "contents": _items(contents)}
        for kind, dropped_at, contents in items
    ]


_FORMS: dict[str, tuple[str, Callable[..., Fields]]] = {
    "character": ("mud.Character", _character),
    "creature": ("mud.Creature", _creature),
    "site": ("mud.Site", _site),
    "lock": ("mud.Lock", _lock),
}
