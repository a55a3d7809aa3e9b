"""The chess service's messages. Most mirror a document of docs/chess-protocol.md, field for
attribute: `sender` is `from`, `text` is the content, and a tuple holds the children."""

from dataclasses import field

from proto.messages.base import Message, Query, message
from proto.messages.public import public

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


@public("code game request text")
@message("chess.Error")
class Error(Message):
    code: str
    game: str | None
    request: str | None
    text: str


@public("web_port web_url")
@message("chess.About")
class About(Message):
    web_port: int | None
    web_url: str | None


@public("game sender to color clock fen link")
@message("chess.Invitation")
class Invitation(Message):
    game: str
    sender: str
    to: str | None
    color: str
    clock: str | None
    fen: str | None
    link: str | None = None


@public("game sender")
@message("chess.Declined")
class Declined(Message):
    game: str
    sender: str


@public("game sender")
@message("chess.Cancelled")
class Cancelled(Message):
    game: str
    sender: str


@public("fen check white_ms black_ms running draw claim")
@message("chess.Position")
class Position(Message):
    fen: str
    check: bool
    white_ms: int | None
    black_ms: int | None
    running: str | None
    draw: str | None
    claim: str | None


@public("id white black position ply start clock result reason text")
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


@public("game sender to ply piece source target promotion position key sig text")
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


@public("game ply piece source target promotion text")
@message("chess.Checked")
class Checked(Message):
    game: str
    ply: int
    piece: str
    source: str
    target: str
    promotion: str | None
    text: str


@public("move source target promotion")
@message("chess.Option")
class Option(Message):
    move: str
    source: str
    target: str
    promotion: str | None


@public("game ply text options")
@message("chess.Options")
class Options(Message):
    game: str
    ply: int
    text: str
    options: tuple[Option, ...]


@public("game sender")
@message("chess.DrawOffered")
class DrawOffered(Message):
    game: str
    sender: str


@public("game result reason white_ms black_ms")
@message("chess.Ended")
class Ended(Message):
    game: str
    result: str
    reason: str
    white_ms: int | None
    black_ms: int | None


@public("number move source target promotion fen check key sig")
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


@public("game format white black start result reason next text plies")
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


@public("id white black fen ply started clock result reason")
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


@public("player next games")
@message("chess.Listing")
class Listing(Message):
    player: str | None
    next: int | None
    games: tuple[Listed, ...]


@public("name")
@message("chess.Player")
class Player(Message):
    name: str


@public("count next players")
@message("chess.Online")
class Online(Message):
    count: int
    next: str | None
    players: tuple[Player, ...]


@public("sender to text")
@message("chess.Whispered")
class Whispered(Message):
    sender: str
    to: str
    text: str


# What players ask.


@public("to color clock fen sender")
@message("chess.Invite")
class Invite(Message):
    to: str | None = None
    color: str = "random"
    clock: str | None = None
    fen: str | None = None
    sender: str | None = None


@public("game")
@message("chess.Accept")
class Accept(Message):
    game: str


@public("game")
@message("chess.Decline")
class Decline(Message):
    game: str


@public("game")
@message("chess.Cancel")
class Cancel(Message):
    game: str


@public("game text sender to ply piece source target promotion key sig lang")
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


@public("game text sender to ply piece source target promotion key sig lang")
@message("chess.Check")
class Check(Move):
    pass


@public("game sender")
@message("chess.Resign")
class Resign(Message):
    game: str
    sender: str | None = None


@public("game sender")
@message("chess.Draw")
class Draw(Message):
    game: str
    sender: str | None = None


@public("game source")
@message("chess.Legal")
class Legal(Message):
    game: str
    source: str | None = None


@public("game")
@message("chess.Watch")
class Watch(Message):
    game: str


@public("to text sender")
@message("chess.Whisper")
class Whisper(Message):
    """Chat that the chat service cannot carry, as one side has no account."""

    to: str
    text: str
    sender: str | None = None


@public("game format after")
@message("chess.History")
class History(Query[Record]):
    route = "chess/history"
    game: str
    format: str = "moves"
    after: int = 0


@public("player before limit")
@message("chess.Games")
class Games(Query[Listing]):
    route = "chess/games"
    player: str | None = None
    before: int | None = None
    limit: int = 20


@public("before limit")
@message("chess.Live")
class Live(Query[Listing]):
    route = "chess/live"
    before: int | None = None
    limit: int = 20


@public("after")
@message("chess.Who")
class Who(Query[Online]):
    route = "chess/who"
    after: str = ""


REQUESTS: dict[type[Message], str] = {
    kind: kind.__name__.lower()
    for kind in (Invite, Accept, Decline, Cancel, Move, Check, Resign, Draw, Legal, Watch)
} | {History: "history", Games: "games", Who: "who", Whisper: "message"}
"""Each with its name on the wire."""
