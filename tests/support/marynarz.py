"""Marynarz players for tests."""

import socket
from contextlib import ExitStack, contextmanager

from tests.support.peer import Peer


class Player(Peer):
    """Greeted, and logged in if given a login."""

    def __init__(self, port, login=None):
        super().__init__(port)
        self.login = login
        self.receives("WITAM")
        if login:
            self.sends(f"LOGIN {login}")
            self.receives("OK")

    def answers(self, number):
        self.sends(number)
        self.receives("OK")

    def last_lines(self):
        """All that comes until the server closes."""
        return self.rest().decode().splitlines()

    def leaves(self):
        """Returns once the game knows of it, with the lines that were still to come."""
        self.socket.shutdown(socket.SHUT_WR)
        return self.last_lines()

    def plays_on(self, choose=lambda: 1):
        """Answers every prompt, and returns all lines up to `KONIEC`. Give it a thread."""
        lines = []
        while not lines or not lines[-1].startswith("KONIEC"):
            lines.append(self.line())
            if lines[-1] == "TWOJ RUCH":
                self.sends(choose())
        return lines


@contextmanager
def table(port, logins=("ala", "ola", "jan")):
    """Three players who have just been asked for their first number."""
    with ExitStack() as stack:
        players = [stack.enter_context(Player(port, login)) for login in logins]
        for seat, player in enumerate(players):
            player.receives(f"RUNDA {seat} 0", "TWOJ RUCH")
        yield players


def play_round(players, numbers):
    """Returns the two result lines, which all must agree on. The next prompt stays unread."""
    for player, number in zip(players, numbers, strict=True):
        player.answers(number)
    (result,) = {(player.line(), player.line()) for player in players}
    return result


def prompt(players):
    """Reads the next prompt, and returns its `RUNDA` line, which all must agree on."""
    (line,) = {player.line() for player in players}
    for player in players:
        player.receives("TWOJ RUCH")
    return line
