"""`python -m proto.tables ENCODING < FILE` writes a packed `ClassList` or `Refused`.

The gateway reads uploads so. A thread would hold the GIL against its event loop, could not be
stopped, and would leave openpyxl in its memory.
"""

import sys

from proto.errors import Refusal
from proto.messages.base import Message, pack
from proto.messages.delivery import Refused
from proto.tables import class_list


def _answer(data: bytes, encoding: str) -> Message:
    try:
        return class_list.read(data, encoding)
    except Refusal as refusal:
        return Refused.of(refusal)


if __name__ == "__main__":
    sys.stdout.buffer.write(pack(_answer(sys.stdin.buffer.read(), sys.argv[1])))
