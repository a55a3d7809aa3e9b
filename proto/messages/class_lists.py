"""A class list on its way from a file to `organisers.ImportClass`."""

from proto.messages.base import Message, message
from proto.messages.organisers import Pupil
from proto.messages.public import public
from proto.text.wording import Phrase

IMPORT_SECONDS = 60
"""How long a caller waits for the accounts service, which hashes each password."""


@public("group supervised dry_run encoding")
@message("class_lists.Upload")
class Upload(Message):
    """The parameters that go with an uploaded file."""

    group: str = ""
    supervised: bool = False
    dry_run: bool = False
    encoding: str = ""


@message("class_lists.ClassList")
class ClassList(Message):
    pupils: tuple[Pupil, ...]
    notes: tuple[Phrase, ...]
    """What was assumed or skipped. Once packed and unpacked, each is a plain pair."""
