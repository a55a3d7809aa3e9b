"""A finished game, as its three participants saw it."""

import dataclasses
import json
import time
from pathlib import Path

from clients.marynarz.arena.participants import Participant
from proto.messages.marynarz import Player, Replay, Round, Summary
from proto.wire.marynarz import SEATS

_REASONS = {"flood": "bad-lines", "timeout": "timeout"}


def places(participants: list[Participant]) -> list[int]:
    """By rounds played, then by losses.

    That is the order of `KONIEC`, except for bots that fail in one round: there the server can only
    say which failed faster. Here they share the lower place, so that no fault wins a game.
    """
    scores = [(len(c.view.rounds), -c.view.losses_of(seat)) for seat, c in enumerate(participants)]
    ranked = [sum(other >= score for other in scores) for score in scores]
    return [
        max(place, 1 if participant.view.has_won else 2)
        for place, participant in zip(ranked, participants, strict=True)
    ]


def save(
    folder: Path, number: int, participants: list[Participant], started: float, loss_limit: int
) -> None:
    """Writes the game for `marynarz replay`, and each program's transcript and output."""
    seen = max((participant.view.rounds for participant in participants), key=len)
    rounds = tuple(Round(r.starter, tuple(map(r.numbers.get, range(SEATS))), r.loser) for r in seen)
    players = tuple(map(_player, range(SEATS), participants, places(participants)))
    last = rounds[-1] if rounds else None
    game = Summary(number, started, time.time(), False, loss_limit, len(rounds), players, last)
    (folder / f"{number}.json").write_text(json.dumps(dataclasses.asdict(Replay(game, rounds))))
    for seat, participant in enumerate(participants):
        transcript = folder / f"{number}-seat{seat}.txt"
        transcript.unlink(missing_ok=True)  # an earlier tournament's would pass for this game's
        if participant.log:
            text = "\n".join(
                [f"{participant.entry.name}, seed {participant.seed}", "", *participant.log, ""]
            )
            transcript.write_text(text, encoding="utf-8")


def _player(seat: int, participant: Participant, place: int) -> Player:
    view = participant.view
    player = Player(participant.entry.name, view.losses_of(seat), place, None, None)
    if view.is_out:
        player.left, player.left_in_round = "losses", len(view.rounds)
    elif not view.has_won:
        reasons = (_REASONS[fault.kind] for fault in participant.faults if fault.kind in _REASONS)
        player.left, player.left_in_round = next(reasons, "disconnected"), len(view.rounds) + 1
    return player
