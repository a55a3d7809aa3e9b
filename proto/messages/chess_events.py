"""What an administrator sees of chess."""

from proto.messages.base import Event, message


@message("chess_events.GameStarted")
class GameStarted(Event):
    topic = "chess.start"
    game: str
    white: str
    black: str


@message("chess_events.MovePlayed")
class MovePlayed(Event):
    topic = "chess.move"
    game: str
    player: str
    ply: int
    move: str


@message("chess_events.GameEnded")
class GameEnded(Event):
    topic = "chess.result"
    game: str
    white: str
    black: str
    result: str
    reason: str
