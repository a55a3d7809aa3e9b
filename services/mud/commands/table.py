"""What a command is, and how a typed line finds one."""

import difflib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from proto.errors import Refusal
from proto.messages.base import Message
from proto.messages.mud import Line
from proto.text.wording import Phrase, phrase
from services.mud.rules import naming
from services.mud.rules.naming import plain
from services.mud.rules.things import Character
from services.mud.rules.world import Place
from services.mud.rules.zone import Zone


@dataclass(slots=True)
class Turn:
    """One command being carried out."""

    zone: Zone
    player: Character
    verb: str
    """The name that the command was called by, in full."""
    argument: str
    lines: list[Line] = field(default_factory=list)
    setting: Message | None = None
    """For the player's terminal."""
    is_last: bool = False
    """Whether the player leaves the game after it."""

    @property
    def excerpt(self) -> str:
        """The argument, as a refusal quotes it."""
        return naming.excerpt(self.argument)


Run = Callable[[Turn], None]


@dataclass(frozen=True)
class Manual:
    """A command in one language."""

    usage: str
    summary: str
    details: str = ""
    aliases: str = ""

    @property
    def names(self) -> list[str]:
        return [self.usage.split()[0], *self.aliases.split()]


@dataclass(frozen=True, eq=False)
class Command:
    run: Run
    polish: Manual
    english: Manual
    asks: Phrase | None
    """The answer when a required argument is missing."""
    takes_time: bool
    is_fatal: bool
    """If so, only its whole name, alone, calls it."""
    is_speech: bool
    """Whether it passes on the player's own words, which a mute forbids."""


COMMANDS: list[Command] = []
_BY_NAME: dict[str, Command] = {}
_PUNCTUATION = '.,!?:"„” '
_IMPLIED_EXITS = {"zejdz": "dół", "wyjdz": "wyjście"}
_ADVICE = {
    "otworz zamknij open close lock unlock": phrase(
        'For doors there is "use key", and for chests "unpack".'
    ),
    "zapytaj spytaj porozmawiaj ask talk": phrase('Talk with "say".'),
    "daj give": phrase('Anyone can pick up what you "drop".'),
    "wloz schowaj put": phrase('Put gear on with "wear", and into your backpack with "get".'),
    "wyjmij wyciagnij": phrase('Empty a container with "unpack".'),
    "uciekaj flee": phrase("To flee, just take an exit."),
    "wyjdz exit": phrase('Leave a place with "go", and the game with "quit".'),
}


def command(
    polish: Manual,
    english: Manual,
    *,
    asks: Phrase | None = None,
    takes_time: bool = False,
    is_fatal: bool = False,
    is_speech: bool = False,
) -> Callable[[Run], Run]:
    def register(run: Run) -> Run:
        COMMANDS.append(Command(run, polish, english, asks, takes_time, is_fatal, is_speech))
        _BY_NAME.update(dict.fromkeys(polish.names + english.names, COMMANDS[-1]))
        return run

    return register


def is_command(word: str) -> bool:
    return plain(word) in _BY_NAME


def parse(line: str, place: Place) -> tuple[Command, str, str]:
    """The command, the name that it was called by, and its argument."""
    word, _, argument = line.partition(" ")
    verb = plain(word)
    if way := _way_out(verb, argument.strip(_PUNCTUATION), place):
        return _BY_NAME["idz"], "idz", way
    if verb not in _BY_NAME:
        if naming.named_exit(place, line) or naming.is_direction(line):
            return _BY_NAME["idz"], "idz", line
        if word != (bare := word.strip(_PUNCTUATION)) and bare:
            return parse(f"{bare} {argument}".strip(), place)
        if verb == "i" and not argument:
            return _BY_NAME["ekwipunek"], "ekwipunek", ""
        ways = [way.name for way in place.exits if plain(way.name).startswith(plain(line))]
        verb = full_name(word, ways)
        if verb in ways:
            return _BY_NAME["idz"], "idz", verb
    found, argument = _BY_NAME[verb], argument.strip()
    if found is not _BY_NAME["powiedz"]:
        argument = argument.strip(_PUNCTUATION) or argument
    if found.asks and not argument:
        raise Refusal(
            "incomplete", "{question} Type: {usage}.", question=found.asks, usage=found.polish.usage
        )
    if argument and " " not in found.polish.usage:
        raise Refusal("too-much", 'Nothing may follow the command "{verb}".', verb=verb)
    return found, verb, argument


def named(word: str) -> tuple[Command, str]:
    name = plain(word) if is_command(word) else full_name(word)
    return _BY_NAME[name], name


def full_name(word: str, exits: Iterable[str] = ()) -> str:
    """Completes an abbreviation. Aliases count only if no main name and no exit starts so."""
    start = plain(word)
    names = [n for n, found in _BY_NAME.items() if n.startswith(start) and not found.is_fatal]
    meanings = [name for name in names if name == _BY_NAME[name].polish.names[0]] + list(exits)
    meanings = meanings or list({_BY_NAME[name]: name for name in reversed(names)}.values())
    if len(meanings) > 1:
        raise naming.ambiguous(word, sorted(meanings))
    if meanings:
        return meanings[0]
    typed = naming.excerpt(word)
    if hint := _hint(start):
        raise Refusal(
            "unknown-command",
            'I know no command "{typed}". {hint} Type "help".',
            typed=typed,
            hint=hint,
        )
    raise Refusal("unknown-command", 'I know no command "{typed}". Type "help".', typed=typed)


def _way_out(verb: str, argument: str, place: Place) -> str:
    """Where `zejdź` or `wyjdź` leads. With no such exit, `wyjdź` may mean leaving the game."""
    if verb not in _IMPLIED_EXITS:
        return ""
    if argument and not plain(argument).startswith(("z ", "ze ")):
        return argument
    implied = _IMPLIED_EXITS[verb]
    return implied if naming.named_exit(place, implied) else ""


def _hint(word: str) -> Phrase | None:
    for words, advice in _ADVICE.items():
        if word in words.split():
            return advice
    close = difflib.get_close_matches(word[:20], _BY_NAME, n=1, cutoff=0.7)
    close = close or [name for name in _BY_NAME if name.startswith(word)]
    return phrase('Do you mean "{command}"?', command=close[0]) if close else None
