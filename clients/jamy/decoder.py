"""Turns the server's bytes into updates for an interface. No I/O."""

from collections.abc import Callable

from clients.jamy.channel import Life, Line, Place, Prompt, Update
from proto.wire import lines, telnet
from proto.wire.telnet import ECHO, EOR, GMCP, TERMINAL_TYPE, Mark, Subnegotiation, Telnet

NAME_PROMPT = "Imię: "
_LONGEST_LINE = 1 << 20


class Decoder:
    def __init__(self, show: Callable[[Update], None]) -> None:
        self._show = show
        self._telnet = Telnet(ours=(TERMINAL_TYPE,), theirs=(ECHO, EOR, GMCP))
        self._unfinished = b""
        self.is_after_prompt = self._is_secret = False
        self.has_been_asked = False

    def opening(self) -> bytes:
        """What to send first: the server marks prompts only for a client that speaks telnet."""
        self._telnet.ask(EOR)
        return self._telnet.replies()

    def feed(self, data: bytes) -> bytes:
        """Returns what to send back."""
        answers = b""
        for event in self._telnet.feed(data):
            match event:
                case bytes():
                    self._read(event)
                case Mark.PROMPT:
                    self._ask()
                case telnet.Option(telnet.ECHO, is_on):
                    self._is_secret = is_on
                case Subnegotiation(telnet.TERMINAL_TYPE):
                    answers += telnet.subnegotiation(
                        TERMINAL_TYPE, telnet.TERMINAL_TYPE_IS + b"ANSI"
                    )
                case Subnegotiation(telnet.GMCP, report):
                    self._note(report)
        # The greeting leaves before the server knows that we speak telnet, so it has no mark.
        if not self.has_been_asked and self._unfinished == NAME_PROMPT.encode():
            self._ask()
        return self._telnet.replies() + answers

    def _read(self, data: bytes) -> None:
        *whole, rest = (self._unfinished + data).split(b"\n")
        self._unfinished = rest[-_LONGEST_LINE:]
        for line in whole:
            # The server ends a prompt's line before it says more. Interfaces do that themselves.
            if (text := _decoded(line.rstrip(b"\r"))) or not self.is_after_prompt:
                self._show(Line(text))
            self.is_after_prompt = False

    def _ask(self) -> None:
        if self._unfinished:
            self._show(Prompt(_decoded(self._unfinished), self._is_secret))
            self._unfinished = b""
            self.has_been_asked = self.is_after_prompt = True

    def _note(self, report: bytes) -> None:
        match telnet.read_gmcp(report):
            case "char.vitals", {"hp": int(now), "maxhp": int(most)}:
                self._show(Life(now, most))
            case "room.info", {"name": str(name), "exits": list(exits)}:
                self._show(Place(name, tuple(map(str, exits))))


def _decoded(line: bytes) -> str:
    """Follows the player's `kodowanie` by itself."""
    return lines.decode(line) or line.decode(errors="replace")
