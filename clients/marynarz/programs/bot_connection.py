"""Our end of a bot's connection, with a transcript."""

import asyncio
from collections import deque

from proto.text.controls import printable
from proto.wire.lines import LONGEST, LineReader, decode

_MOST_BYTES = 1 << 20
_MOST_NOTED = 2000
_LONGEST_SHOWN = 100


class BotConnection:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self._lines = LineReader()
        self._received = 0
        self.has_closed = False
        self.unfinished = b""
        """What came after the last line's end."""
        self.transcript: deque[str] = deque(maxlen=_MOST_NOTED)

    @property
    def has_flooded(self) -> bool:
        return self._received > _MOST_BYTES

    async def read(self) -> bytes | None:
        """The next line, with no ending. None once the bot has closed, or has sent far too much."""
        while (line := self._lines.next()) is None:
            if self.has_closed or self.has_flooded:
                return None
            try:
                data = await self._reader.read(1 << 14)
            except OSError:
                data = b""
            self._received += len(data)
            self.has_closed = not data
            self.unfinished = (self.unfinished + data).rpartition(b"\n")[2][-LONGEST:]
            self._lines.feed(data)
        line = line if isinstance(line, bytes) else b"(a line of more than %d bytes)" % LONGEST
        self.transcript.append(f">> {shown(line)}")
        return line

    def say(self, line: bytes) -> None:
        self.note(line)
        self.write(line)

    def note(self, line: bytes) -> None:
        self.transcript.append(f"<< {shown(line.rstrip())}")

    def write(self, data: bytes) -> None:
        if not self._writer.is_closing():
            self._writer.write(data)

    def close(self) -> None:
        self._writer.close()


def shown(line: bytes) -> str:
    """Control characters are spelled out, since they are often the mistake."""
    text = (decode(line) or line.decode(errors="backslashreplace"))[:_LONGEST_SHOWN]
    if printable(text) == text:
        return text
    return "".join(c if printable(c) == c else ascii(c)[1:-1] for c in text)
