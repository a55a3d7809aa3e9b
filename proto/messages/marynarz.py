"""Marynarz on the bus. A seat is a player's id: 0, 1 or 2. Rounds are numbered from 1."""

from proto.messages.base import Event, Message, Query, message
from proto.messages.public import public

SHARD = "marynarz"

Pairs = tuple[tuple[int, int], ...]
"""A seat and a number for each of some players, in seat order."""


# From a player.


@message("marynarz.Join")
class Join(Message):
    login: str
    practice: bool = False
    """Asks for a table of one's own, with the server's bots in the other seats."""
    arrival: int = 0
    """Unused, like `errors`. Both keep their places for release 0.1's stored hellos."""
    errors: int = 0
    address: str = ""


@message("marynarz.Answer")
class Answer(Message):
    number: int


@message("marynarz.BadLine")
class BadLine(Message):
    """It goes to the game so that its `ERROR` keeps its place among the other lines."""


@message("marynarz.Expired")
class Expired(Message):
    """The time for this round has passed since the gateway wrote the prompt."""

    round: int


@message("marynarz.Left")
class Left(Message):
    """The player has hung up. A connection that closes without this was cut by the server."""


# To a player. `Refused` stands for `ERROR`.


@message("marynarz.Accepted")
class Accepted(Message):
    pass


@message("marynarz.Seated")
class Seated(Message):
    seat: int


@message("marynarz.Asked")
class Asked(Message):
    round: int
    starter: int
    seconds: float


@message("marynarz.Played")
class Played(Message):
    numbers: Pairs
    losses: Pairs


@message("marynarz.Ended")
class Ended(Message):
    logins: tuple[str, ...]
    """The winner first."""


# Public queries.


@public("login losses place left left_in_round")
@message("marynarz.Player")
class Player(Message):
    login: str
    losses: int
    place: int | None
    """From 1; None while the game goes on, and if it was interrupted."""
    left: str | None
    """Why the player is out: `losses`, `timeout`, `bad-lines` or `disconnected`."""
    left_in_round: int | None


@public("starter numbers loser")
@message("marynarz.Round")
class Round(Message):
    starter: int
    numbers: tuple[int | None, ...]
    """In seat order; None for a player who was out."""
    loser: int | None
    """None if only one played."""


@public("id started ended practice loss_limit rounds players last_round interrupted")
@message("marynarz.Summary")
class Summary(Message):
    id: int
    started: float
    ended: float | None
    practice: bool
    loss_limit: int
    rounds: int
    players: tuple[Player, ...]
    """In seat order."""
    last_round: Round | None
    interrupted: bool = False
    """The server cut a player off before the game was decided, so it does not count."""


@public("game rounds")
@message("marynarz.Replay")
class Replay(Message):
    game: Summary
    rounds: tuple[Round, ...]


@public("games")
@message("marynarz.Games")
class Games(Message):
    games: tuple[Summary, ...]


@public("waiting playing tables")
@message("marynarz.Tables")
class Tables(Message):
    waiting: tuple[str, ...]
    playing: int
    tables: tuple[Summary, ...]


@public("login games wins")
@message("marynarz.Leader")
class Leader(Message):
    login: str
    games: int
    wins: int


@public("leaders")
@message("marynarz.Leaderboard")
class Leaderboard(Message):
    leaders: tuple[Leader, ...]


@public("limit offset")
@message("marynarz.GetLeaderboard")
class GetLeaderboard(Query[Leaderboard]):
    route = "marynarz/leaderboard"
    limit: int = 20
    offset: int = 0


@public("limit before")
@message("marynarz.GetGames")
class GetGames(Query[Games]):
    route = "marynarz/games"
    limit: int = 20
    before: int | None = None


@public("id")
@message("marynarz.GetReplay")
class GetReplay(Query[Replay]):
    route = "marynarz/game"
    id: int


@public("limit before")
@message("marynarz.GetTables")
class GetTables(Query[Tables]):
    route = "marynarz/tables"
    limit: int = 20
    before: int | None = None


# Events.


@public("login address")
@message("marynarz.LoggedIn")
class LoggedIn(Event):
    topic = "marynarz.login"
    login: str
    address: str = ""


@public("game logins")
@message("marynarz.GameStarted")
class GameStarted(Event):
    topic = "marynarz.start"
    game: int
    logins: tuple[str, ...]


@public("game round numbers loser")
@message("marynarz.RoundPlayed")
class RoundPlayed(Event):
    topic = "marynarz.round"
    game: int
    round: int
    numbers: Pairs
    loser: int | None


@public("game login reason")
@message("marynarz.ThrownOut")
class ThrownOut(Event):
    topic = "marynarz.thrown_out"
    game: int
    login: str
    reason: str


@public("game logins interrupted")
@message("marynarz.GameEnded")
class GameEnded(Event):
    topic = "marynarz.result"
    game: int
    logins: tuple[str, ...]
    interrupted: bool
