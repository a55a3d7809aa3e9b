"""One connection to the MUD: the login dialogue, then commands in and narration out."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from gateway.doors.mud.refusals import worded
from gateway.doors.mud.terminal import Input, Terminal, Token
from gateway.doors.mud.zone_router import Send, ZoneRouter
from gateway.session import Session
from gateway.state import Gateway
from proto.errors import Refusal
from proto.messages import mud
from proto.messages.accounts import Admitted, registration_closed
from proto.messages.base import Message
from proto.messages.mud import Line
from proto.text import names
from proto.text.controls import printable
from proto.transport.uplinks import Attachment
from proto.wire import lines

_GREETING = (
    ("title", "Witaj w grze Jamy & Nory!"),
    ("", "Podaj imię swojej postaci albo wymyśl nowe. W grze wpisz „pomoc”."),
    ("", 'English: give a name, a password (twice if new) and human, elf or dwarf; then "help".'),
)
_NEW_NAME = (
    ("", f"To nowe imię. Wymyśl hasło, co najmniej {names.SHORTEST_PASSWORD} znaków."),
    ("", "Jeśli to literówka, naciśnij sam Enter."),
)
_NEEDS_CODE = (
    ("", "To nowe imię. Do założenia konta potrzebny jest kod od organizatora."),
    ("", "English: a new account needs a joining code. Enter alone goes back."),
)
_IN_USE = (("", "To imię jest zajęte. Jeśli nie jest twoje, wymyśl inne."),)
_NAME, _PASSWORD, _AGAIN, _CODE = "Imię: ", "Hasło: ", "Powtórz hasło: ", "Kod: "


class MudSession(Session[Input]):
    def __init__(self, gateway: Gateway) -> None:
        super().__init__(gateway)
        self._terminal = Terminal(self.write)
        self._prompt = _NAME
        self._answer: Callable[[str], None] = self._take_name
        self._zone: Attachment | None = None
        self._is_waiting = False
        self._code = ""

    def greet(self) -> None:
        self._terminal.show(_GREETING, _NAME)

    def feed(self, data: bytes) -> None:
        self._terminal.feed(data)

    def next_item(self) -> Input | None:
        return self._terminal.next()

    def handle(self, item: Input) -> None:
        if isinstance(item, Token):
            if self._prompt == _NAME:
                self.spawn(self._log_in(partial(self.gateway.logins.with_token, item.value)))
        elif isinstance(item, lines.Overlong):
            self._ask(self._prompt, self._answer, worded("overlong"))
        elif (line := lines.decode(item)) is None:
            self._ask(self._prompt, self._answer, worded("bad-encoding"))
        else:
            self._answer(line)

    def announce(self, text: str) -> None:
        self._terminal.show([("title", f"Ogłoszenie: {printable(text)}")])

    def farewell(self, why: Refusal) -> None:
        self._terminal.show(worded(why))

    def detached(self, attachment: Attachment) -> None:
        if attachment is self._zone:
            self.finish()

    # Logging in.

    def _ask(self, prompt: str, answer: Callable[[str], None], first: Sequence[Line] = ()) -> None:
        self._prompt, self._answer = prompt, answer
        is_secret = prompt in (_PASSWORD, _AGAIN)
        (self._terminal.ask_secret if is_secret else self._terminal.show)(first, prompt)

    def _take_name(self, line: str) -> None:
        if names.is_valid(line):
            self.spawn(self._look_up(names.tidy(line)))
        else:
            self._ask(_NAME, self._take_name, worded("bad-name") if line.strip() else ())

    async def _look_up(self, name: str) -> None:
        await self.gateway.bus.ask(mud.ANY_ZONE, mud.Locate(name))  # refused if the game is closed
        self._code = ""
        if await self.gateway.logins.standing(name) != "free":
            # A creature's name too, or a second connection would tell people from players.
            self._ask(_PASSWORD, partial(self._take_password, name))
        elif (mode := (await self.gateway.logins.admission()).registration) == "open":
            self._ask(_PASSWORD, partial(self._take_new_password, name), _NEW_NAME)
        elif mode == "code":
            self._ask(_CODE, partial(self._take_code, name), _NEEDS_CODE)
        else:
            self._ask(_NAME, self._take_name, worded(registration_closed()))

    def _take_code(self, name: str, code: str) -> None:
        self._code = code.strip()
        if self._code:
            self._ask(_PASSWORD, partial(self._take_new_password, name), _NEW_NAME[:1])
        else:
            self._ask(_NAME, self._take_name)

    def _take_password(self, name: str, password: str) -> None:
        attempt = partial(self.gateway.logins.with_password, self.address, name, password)
        self.spawn(self._log_in(attempt, _IN_USE))

    def _take_new_password(self, name: str, password: str) -> None:
        if not password:
            self._ask(_NAME, self._take_name)
        elif len(password) < names.SHORTEST_PASSWORD:
            self._ask(_PASSWORD, self._answer, worded("bad-password"))
        else:
            self._ask(_AGAIN, partial(self._take_repeat, name, password))

    def _take_repeat(self, name: str, password: str, repeat: str) -> None:
        if repeat == password:
            register = self.gateway.logins.register
            self.spawn(self._log_in(partial(register, self.address, name, password, self._code)))
        else:
            self._ask(_PASSWORD, partial(self._take_new_password, name), worded("mismatch"))

    async def _log_in(
        self, attempt: Callable[[], Awaitable[Admitted]], advice: Sequence[Line] = ()
    ) -> None:
        try:
            admitted = await attempt()
        except Refusal as refusal:
            self._ask(_NAME, self._take_name, [*worded(refusal), *advice])
            return
        self.authenticated(admitted)
        self.logged_in(admitted.name)
        locate = mud.Locate(admitted.name, admitted.account)
        found = await self.gateway.bus.ask(mud.ANY_ZONE, locate)
        hello = mud.Enter(admitted.name, admitted.login, admitted.account)
        self._router = ZoneRouter(hello, found.shard, self._enter_zone, self._show)

    # Playing.

    def _enter_zone(self, shard: str, hello: Message, on_message: Send) -> Send:
        self._zone = self.attach(shard, hello, on_message)
        self._wait()
        return self._zone.send

    def _command(self, line: str) -> None:
        self._router.command(line)
        self._wait()

    def _wait(self) -> None:
        """Holds what is typed ahead, until the zone is ready for it."""
        if not self._is_waiting:
            self._is_waiting = True
            self.hold()

    def _show(self, message: Message) -> None:
        self._terminal.present(message)
        if type(message) is mud.Ready and not self._router.is_busy:
            self._prompt, self._answer, self._is_waiting = message.prompt, self._command, False
            self.release()


class PageSession(MudSession):
    """A page always speaks telnet, and needs GMCP before its first line, to log in by token."""

    def greet(self) -> None:
        self._terminal.probe()
        super().greet()
