"""What an administrator sees of chess."""

from proto.messages.base import Event, message
from proto.messages.public import public


@public("game white black")
@message("chess_events.GameStarted")
class GameStarted(Event):
    topic = "chess.start"
    game: str
    white: str
    black: str


@public("game player ply move")
@message("chess_events.MovePlayed")
class MovePlayed(Event):
    topic = "chess.move"
    game: str
    player: str
    ply: int
    move: str


@public("game white black result reason")
@message("chess_events.GameEnded")
class GameEnded(Event):
    topic = "chess.result"
    game: str
    white: str
    black: str
    result: str
    reason: str
