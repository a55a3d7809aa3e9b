"""The download of one's own data. `GET /api/accounts/export` gathers every service's part."""

from dataclasses import dataclass
from typing import ClassVar

from proto.messages.base import Message, Query, message


@message("export.Page")
class ExportPage(Message):
    section: str
    """The name of a list in the service's part. The pages of one section follow each other."""
    entries: tuple[Message, ...]
    """Their public fields are written. Keep a page to a few hundred entries or kilobytes."""
    next: str = ""
    """The `after` of the next page; empty on the last one. A page may have no entries."""


@dataclass(slots=True)
class Export(Query[ExportPage]):
    """A service declares a message that derives from this and sets `shard`.

    It handles it with `who=Role.ACCOUNT`, and answers with what it keeps of `caller.account`.
    """

    shard: ClassVar[str]
    """Where to ask. Up to any slash, it is also the name of the part in the file."""
    after: str = ""
