"""A chess client for tests. What it receives, and what `asks` sends, must fit the schema.

ala, ola = register(port, "ala"), guest(port, "ola")
game = start_game(ala, ola)
play(game, ala, ola, "e4", "e5")
"""

import base64
import itertools
import json
from functools import cache

from lxml import etree

from proto.chess.signatures import signed_bytes
from tests.support.peer import Peer
from tests.support.programs import ROOT, shared_data

PASSWORD = "correct horse"
_numbers = itertools.count()


@cache
def _schema(direction):
    grammar = etree.parse(ROOT / "proto" / "chess.rng")
    choice = grammar.find("{*}start/{*}choice")
    choice[:] = [ref for ref in choice if ref.get("name") == direction]
    return etree.RelaxNG(grammar)


def conforming(direction, line):
    document = etree.fromstring(line)
    assert _schema(direction).validate(document), f"the schema refuses {line!r}"
    return document


def _named(attributes):
    """`from_` is `from`, and `white_ms` is `white-ms`."""
    return {name.rstrip("_").replace("_", "-"): str(value) for name, value in attributes.items()}


class Player(Peer):
    def __init__(self, port):
        super().__init__(port)
        self.name = self.token = None
        self.gets("welcome")

    def asks(self, tag, text=None, **attributes):
        document = etree.Element(tag, _named(attributes))
        document.text = text
        line = etree.tostring(document, encoding="unicode")
        conforming("from-client", line)
        self.sends(line)

    def next(self):
        return conforming("from-server", self.line())

    def gets(self, tag, text=None, **attributes):
        """The next document, which must be this one, with at least these attributes."""
        document = self.next()
        expected = _named(attributes)
        found = {name: document.get(name) for name in expected}
        is_right = (document.tag, found) == (tag, expected) and text in (None, document.text or "")
        assert is_right, f"expected {tag} {expected} {text!r}, received {etree.tostring(document)}"
        return document

    def is_refused(self, code):
        return self.gets("error", code=code).text

    def hears_nothing(self):
        """From the chess service, which answers in order."""
        self.asks("about")
        self.gets("about")

    def enters(self, tag, **attributes):
        self.asks(tag, **attributes)
        ok = self.gets("ok")
        self.name, self.token = ok.get("name"), ok.get("token")
        return self


def register(port, name=None):
    """With no name, a new one."""
    name = name or f"player{next(_numbers)}"
    return Player(port).enters("register", name=name, password=PASSWORD)


def guest(port, name="guest", **attributes):
    return Player(port).enters("guest", name=name, **attributes)


def resume(port, player):
    return Player(port).enters("login", token=player.token)


def start_game(white, black, **terms):
    """The game's id."""
    white.asks("invite", to=black.name, color="white", **terms)
    game = white.gets("invite").get("game")
    black.gets("invite", game=game)
    black.asks("accept", game=game)
    for player in (white, black):
        player.gets("game", id=game, white=white.name, black=black.name)
    return game


def play(game, first, second, *moves):
    """They move in turn. Returns the last `move` document."""
    for mover, text in zip(itertools.cycle((first, second)), moves, strict=False):
        mover.asks("move", text, game=game)
        told = first.gets("move", game=game, from_=mover.name)
        second.gets("move", told.text, game=game, fen=told.get("fen"))
    return told


def signature(key, game, ply, fen, uci):
    """The attributes of a signed move. `key` is an `Ed25519PrivateKey`."""
    sig = key.sign(signed_bytes(game, ply, fen, uci))
    public = key.public_key().public_bytes_raw()
    return {"key": base64.b64encode(public).decode(), "sig": base64.b64encode(sig).decode()}


def real_games():
    return [json.loads(line) for line in shared_data("games.jsonl").read_text().splitlines()]
