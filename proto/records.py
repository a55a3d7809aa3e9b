"""Stored state in a named, versioned form, so that it can change between releases.

A record is stored as `[form, version, {field: value}]` in msgpack. A new field with a default, or
a field that is dropped, needs no new version. For any other change, raise `version` and extend
`upgrade`.
"""

from typing import Any, ClassVar, TypeVar

import msgspec


class Record(msgspec.Struct):
    """Fields may be plain values, containers, dataclasses and other structs."""

    form: ClassVar[str]
    """Stored with each value, and so never changed: `mud.Character`."""
    version: ClassVar[int] = 1

    @classmethod
    def upgrade(cls, version: int, fields: dict[str, Any]) -> dict[str, Any]:
        """Turns the fields of `version` into those of the next one."""
        raise NotImplementedError


class RecordError(ValueError):
    pass


class NewerRecordError(RecordError):
    """The record is sound, but only a later Tawerna can read it."""


R = TypeVar("R", bound=Record)

_encode = msgspec.msgpack.Encoder().encode
_split = msgspec.msgpack.Decoder(tuple[str, int, msgspec.Raw]).decode


def dump(record: Record) -> bytes:
    return _encode((record.form, record.version, record))


def load(kind: type[R], stored: bytes) -> R:
    if type(stored) is not bytes:  # SQLite lets a column hold any type
        raise RecordError(f"A stored {kind.form} is damaged: it is not binary.")
    try:
        form, version, packed = _split(stored)
        if form != kind.form or version > kind.version:
            raise (NewerRecordError if form == kind.form else RecordError)(
                f"Found {form} version {version}; this Tawerna knows {kind.form} {kind.version}."
            )
        if version == kind.version:
            return msgspec.msgpack.decode(packed, type=kind)
        fields = msgspec.msgpack.decode(packed)
        for earlier in range(version, kind.version):
            fields = kind.upgrade(earlier, fields)
        return msgspec.convert(fields, kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise RecordError(f"A stored {kind.form} is damaged: {error}") from None
