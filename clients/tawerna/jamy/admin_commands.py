"""The administrator's eight commands, for jamy_server's console and for `tawerna admin mud`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from clients.tawerna.remote import Remote
from proto.errors import Refusal
from proto.messages import mud
from proto.text.controls import printable
from proto.text.names import plain

_KILL_ATTEMPTS = 10
"""How often `zabij` looks again for someone who keeps changing zones."""


@dataclass(frozen=True)
class AdminCommand:
    name: str
    meaning: str
    run: Callable[[Remote, str], list[str]]
    takes_character: bool = False

    @property
    def usage(self) -> str:
        return f"{self.name} postać" if self.takes_character else self.name


def understand(line: str) -> tuple[AdminCommand, str]:
    """The command and its argument. Only a harmless command may be abbreviated."""
    typed, _, argument = " ".join(printable(line).split()).partition(" ")
    word = plain(typed)
    fitting = [command for command in COMMANDS if plain(command.name).startswith(word)]
    command = HELP if word in ("help", "?") else fitting[0] if len(fitting) == 1 else None
    if command is None:
        names = ", ".join(command.name for command in fitting or COMMANDS)
        raise Refusal("unknown", f"Nie znam polecenia „{typed}”. Do wyboru: {names}.")
    if command in (END, KILL) and word != command.name:
        raise Refusal("abbreviated", f"To polecenie trzeba wpisać w całości: {command.usage}.")
    if command is not HELP and command.takes_character != bool(argument):
        raise Refusal("usage", f"Napisz: {command.usage}.")
    return command, argument


def help_lines() -> list[str]:
    return [f"{command.usage:<14}{command.meaning}" for command in COMMANDS]


def _shut(remote: Remote, _: str) -> list[str]:
    remote.ask(mud.ANY_ZONE, mud.Shut())
    return ["Jamy & Nory są zamknięte. Otworzy je: tawerna admin restart mud"]


def _entries(remote: Remote, of: str) -> Iterator[mud.Entry]:
    page = remote.ask(mud.ANY_ZONE, mud.Census(of))
    yield from page.entries
    while page.next:
        page = remote.ask(mud.ANY_ZONE, mud.Census(of, page.next))
        yield from page.entries


def _census(title: str, remote: Remote, _: str) -> list[str]:
    rows = [(e.name, f"{e.place} ({e.zone})", e.detail) for e in _entries(remote, plain(title))]
    if not rows:
        return [f"{title}: brak"]
    names, places = (max(len(row[column]) for row in rows) for column in (0, 1))
    table = [f"  {name:<{names}}  {place:<{places}}  {detail}" for name, place, detail in rows]
    return [f"{title}: {len(rows)}", *table]


def _describe(remote: Remote, name: str) -> list[str]:
    return [text for _, text in remote.ask(mud.ANY_ZONE, mud.Inspect(name)).lines]


def _kill(remote: Remote, name: str) -> list[str]:
    for _ in range(_KILL_ATTEMPTS):
        victim = remote.ask(mud.ANY_ZONE, mud.Inspect(name))
        try:
            return [f"Ginie: {remote.ask(victim.shard, mud.Kill(victim.id)).name}."]
        except Refusal as refusal:
            if refusal.code != "moved":
                raise
    raise Refusal("moved", "Ta postać wciąż się wymyka. Spróbuj jeszcze raz.")


HELP = AdminCommand("pomoc", "pokazuje tę listę", lambda *_: help_lines())
END = AdminCommand("koniec", "łagodnie zamyka grę; postacie graczy zostają zachowane", _shut)
KILL = AdminCommand("zabij", "zabija gracza albo stworzenie", _kill, takes_character=True)
LISTS = tuple(
    AdminCommand(title.lower(), meaning, partial(_census, title))
    for title, meaning in (
        ("Gracze", "wymienia graczy obecnych w świecie"),
        ("Stworzenia", "wymienia postacie sterowane przez komputer"),
        ("Mrożonki", "wymienia postacie graczy, którzy się odłączyli"),
        ("Przedmioty", "wymienia przedmioty leżące na ziemi"),
    )
)
COMMANDS = (
    HELP,
    END,
    *LISTS,
    AdminCommand(
        "opisz", "dokładnie opisuje gracza albo stworzenie", _describe, takes_character=True
    ),
    KILL,
)
