"""What a player should have heard, and what it did."""

from proto.messages.delivery import Closed, Refused
from tests.simulation.game import Entry

CODES = {
    "refused": "refused",
    "regretted": "regretted",
    "faulty": "internal-error",
    "unknown": "unknown-request",
}


def expected_by(player):
    return [CODES.get(write.fate, write.number) for write in player.sent] + ["closed"]


def answers_to(player):
    answers = []
    for heard in player.heard:
        match heard:
            case Entry(author=player.name, number=number):
                answers.append(number)
            case Refused(code=code):
                answers.append(code)
            case Closed():
                answers.append("closed")
    return answers
