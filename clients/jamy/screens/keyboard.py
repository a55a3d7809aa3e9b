"""What the terminal and the windows do with a line that is entered."""

from collections import deque
from collections.abc import Callable

from clients.jamy.channel import COMMAND, Channel, Key, Prompt
from clients.jamy.screens.colours import uncoloured
from proto.text.controls import printable


class Keyboard:
    """Commands go out at once. An answer typed ahead of its question waits for it, unseen,
    because the question may turn out to be a password."""

    def __init__(self, channel: Channel, echo: Callable[[str, str], None]) -> None:
        self._channel = channel
        self._echo = echo
        self._prompt: Prompt | None = None
        self._held: deque[str | Key] = deque()
        self._recalled = 0
        self._draft = ""
        self._history: deque[str] = deque(maxlen=500)
        self.unanswered = 0
        """Commands that have been sent, and not yet followed by a prompt."""

    @property
    def prompt(self) -> str:
        return self._prompt.text if self._prompt else ""

    @property
    def is_secret(self) -> bool:
        return self._prompt is None or self._prompt.is_secret

    @property
    def takes_commands(self) -> bool:
        return self._prompt == COMMAND

    def ask(self, prompt: Prompt) -> None:
        self._prompt = Prompt(uncoloured(prompt.text), prompt.is_secret)
        self.unanswered = max(self.unanswered - 1, 0)
        while self._held and self._prompt:
            self.enter(self._held.popleft())

    def enter(self, typed: str | Key) -> None:
        if self._prompt is None:
            self._held.append(typed)
        elif isinstance(typed, Key):
            self._channel.typed.put(typed)
        else:
            self._send(printable(typed))

    def recall(self, steps_back: int, shown: str) -> str:
        """Moves through earlier commands. Past the newest is the line that was being typed."""
        if not self.takes_commands:
            return shown
        if not self._recalled:
            self._draft = shown
        self._recalled = min(max(self._recalled + steps_back, 0), len(self._history))
        return self._history[-self._recalled] if self._recalled else self._draft

    def _send(self, line: str) -> None:
        self._echo(self.prompt, "" if self.is_secret else line)
        self._channel.typed.put(line)
        self._recalled = 0
        if not self.takes_commands:
            self._prompt = None
            return
        self.unanswered += 1
        if line.strip() and not (self._history and self._history[-1] == line):
            self._history.append(line)
