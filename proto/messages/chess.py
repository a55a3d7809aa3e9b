"""The chess service's messages. Most mirror a document of docs/chess-protocol.md, field for
attribute: `sender` is `from`, `text` is the content, and a tuple holds the children."""

from dataclasses import field

from proto.messages.base import Message, Query, message

SHARD = "chess"
HOST = "@host"
"""Whoever runs the application that the server is inside."""
HOST_SECRET = "CHESS_HOST_SECRET"
"""The setting by which that player is known."""
GUEST_MARK = "~"


def is_account(name: str) -> bool:
    return GUEST_MARK not in name and name.strip().lower() != HOST


# Between the gateway and the service.


@message("chess.Enter")
class Enter(Message):
    """A connection's hello."""

    name: str
    is_host: bool = False
    watching: tuple[str, ...] = ()


@message("chess.Echo")
class Echo(Message):
    """Comes back as `answer`, after the answers to all that was sent before it."""

    answer: Message


@message("chess.Guest")
class Guest(Message):
    name: str
    token: str = field(repr=False)


@message("chess.NewGuest")
class NewGuest(Query[Guest]):
    name: str


@message("chess.ResumeGuest")
class ResumeGuest(Query[Guest]):
    token: str = field(repr=False)


# What players are told.


@message("chess.Error")
class Error(Message):
    code: str
    game: str | None
    request: str | None
    text: str


@message("chess.About")
class About(Message):
    web_port: int | None
    web_url: str | None


@message("chess.Invitation")
class Invitation(Message):
    game: str
    sender: str
    to: str | None
    color: str
    clock: str | None
    fen: str | None
    link: str | None = None


@message("chess.Declined")
class Declined(Message):
    game: str
    sender: str


@message("chess.Cancelled")
class Cancelled(Message):
    game: str
    sender: str


@message("chess.Position")
class Position(Message):
    fen: str
    check: bool
    white_ms: int | None
    black_ms: int | None
    running: str | None
    draw: str | None
    claim: str | None


@message("chess.GameState")
class GameState(Message):
    id: str
    white: str
    black: str
    position: Position
    ply: int
    start: str | None
    clock: str | None
    result: str | None
    reason: str | None
    text: str


@message("chess.Moved")
class Moved(Message):
    game: str
    sender: str
    to: str
    ply: int
    piece: str
    source: str
    target: str
    promotion: str | None
    position: Position
    key: str | None
    sig: str | None
    text: str


@message("chess.Checked")
class Checked(Message):
    game: str
    ply: int
    piece: str
    source: str
    target: str
    promotion: str | None
    text: str


@message("chess.Option")
class Option(Message):
    move: str
    source: str
    target: str
    promotion: str | None


@message("chess.Options")
class Options(Message):
    game: str
    ply: int
    text: str
    options: tuple[Option, ...]


@message("chess.DrawOffered")
class DrawOffered(Message):
    game: str
    sender: str


@message("chess.Ended")
class Ended(Message):
    game: str
    result: str
    reason: str
    white_ms: int | None
    black_ms: int | None


@message("chess.Ply")
class Ply(Message):
    number: int
    move: str
    source: str
    target: str
    promotion: str | None
    fen: str
    check: bool
    key: str | None
    sig: str | None


@message("chess.Record")
class Record(Message):
    game: str
    format: str
    white: str
    black: str
    start: str | None
    result: str | None
    reason: str | None
    next: int | None = None
    text: str = ""
    plies: tuple[Ply, ...] = ()


@message("chess.Listed")
class Listed(Message):
    id: str
    white: str
    black: str
    fen: str
    ply: int
    started: str
    clock: str | None
    result: str | None
    reason: str | None


@message("chess.Listing")
class Listing(Message):
    player: str | None
    next: int | None
    games: tuple[Listed, ...]


@message("chess.Player")
class Player(Message):
    name: str


@message("chess.Online")
class Online(Message):
    count: int
    next: str | None
    players: tuple[Player, ...]


@message("chess.Whispered")
class Whispered(Message):
    sender: str
    to: str
    text: str


# What players ask.


@message("chess.Invite")
class Invite(Message):
    to: str | None = None
    color: str = "random"
    clock: str | None = None
    fen: str | None = None
    sender: str | None = None


@message("chess.Accept")
class Accept(Message):
    game: str


@message("chess.Decline")
class Decline(Message):
    game: str


@message("chess.Cancel")
class Cancel(Message):
    game: str


@message("chess.Move")
class Move(Message):
    game: str
    text: str = ""
    sender: str | None = None
    to: str | None = None
    ply: int | None = None
    piece: str | None = None
    source: str | None = None
    target: str | None = None
    promotion: str | None = None
    key: str | None = None
    sig: str | None = None
    lang: str | None = None


@message("chess.Check")
class Check(Move):
    pass


@message("chess.Resign")
class Resign(Message):
    game: str
    sender: str | None = None


@message("chess.Draw")
class Draw(Message):
    game: str
    sender: str | None = None


@message("chess.Legal")
class Legal(Message):
    game: str
    source: str | None = None


@message("chess.Watch")
class Watch(Message):
    game: str


@message("chess.Whisper")
class Whisper(Message):
    """Chat that the chat service cannot carry, as one side has no account."""

    to: str
    text: str
    sender: str | None = None


@message("chess.History")
class History(Query[Record]):
    route = "chess/history"
    game: str
    format: str = "moves"
    after: int = 0


@message("chess.Games")
class Games(Query[Listing]):
    route = "chess/games"
    player: str | None = None
    before: int | None = None
    limit: int = 20


@message("chess.Live")
class Live(Query[Listing]):
    route = "chess/live"
    before: int | None = None
    limit: int = 20


@message("chess.Who")
class Who(Query[Online]):
    route = "chess/who"
    after: str = ""


REQUESTS: dict[type[Message], str] = {
    kind: kind.__name__.lower()
    for kind in (Invite, Accept, Decline, Cancel, Move, Check, Resign, Draw, Legal, Watch)
} | {History: "history", Games: "games", Who: "who", Whisper: "message"}
"""Each with its name on the wire."""
