"""Players on the chess, chat and MUD pages, who move to each new gateway and check every reply."""

import re
from base64 import b64encode
from itertools import count
from time import perf_counter

from tests.support.traffic.accounts import PASSWORD
from tests.support.traffic.chess import attribute, random_game
from tests.support.traffic.load import Load
from tests.support.traffic.tcp_client import expect, expect_equal
from tests.support.traffic.websockets import Page
from tests.support.traffic.world import THINGS

_URN = b"urn:ietf:params:xml:ns:xmpp"
_OPEN = b"<open xmlns='%s-framing' to='localhost' version='1.0'/>" % _URN


class Pages(Load):
    door = None

    def __init__(self, web, players):
        super().__init__(None)
        self.players = players
        self.pages = [Page(web, self.door, lambda name=name: self.login(name)) for name in players]

    async def __aexit__(self, *_):
        for page in self.pages:
            await page.close()

    def login(self, name):
        raise NotImplementedError

    async def step(self, tally, page, data):
        started = perf_counter()
        heard = await page.ask(data)
        tally.done(started)
        await tally.rest()
        return heard


class ChessPages(Pages):
    """Two players. A repeated move is refused, and a lost one has no echo."""

    door = "chess"

    def login(self, name):
        return [b'<login name="%s" password="%s"/>' % (name, PASSWORD)]

    def scripts(self, tally):
        return [self._play(tally)]

    async def _play(self, tally):
        async def does(side, request, *parts):
            heard = await self.step(tally, self.pages[side], request)
            expect_equal(re.findall(rb"<error .*", heard), [])
            return expect(heard, *parts)

        for seed in count():
            heard = await does(0, b'<invite to="%s" color="white"/>' % self.players[1], b"<invite ")
            game = attribute(heard.rpartition(b"<invite")[2], b"game")
            await does(1, b'<accept game="%s"/>' % game, b'<game id="%s"' % game)
            for ply, (sent, echo) in enumerate(random_game(seed)):
                move = b'<move game="%s">%s</move>' % (game, sent)
                await does(ply % 2, move, b' ply="%d"' % (ply + 1), echo.strip())
                if not tally.is_running:
                    return
            await does(1, b'<resign game="%s"/>' % game, b' result="1-0"')


class ChatPages(Pages):
    """Two players. Each hears the other's numbers once and in order, even those sent in a move."""

    door = "xmpp"

    def login(self, name):
        secret = b64encode(b"\0%s\0%s" % (name, PASSWORD))
        return [
            _OPEN,
            b"<auth xmlns='%s-sasl' mechanism='PLAIN'>%s</auth>" % (_URN, secret),
            _OPEN,
            b"<iq xmlns='jabber:client' type='set' id='b'><bind xmlns='%s-bind'/></iq>" % _URN,
            b"<presence xmlns='jabber:client'/>",
        ]

    async def open(self):
        self._said, self._heard = [0, 0], [0, 0]

    def scripts(self, tally):
        return [self._talk(side, tally) for side in (0, 1)]

    async def audit(self):
        ping = b"<iq xmlns='jabber:client' type='get' id='p'><ping xmlns='urn:xmpp:ping'/></iq>"
        for side, page in enumerate(self.pages):
            while self._heard[side] < self._said[1 - side]:
                self._hear(side, await page.ask(ping))

    async def _talk(self, side, tally):
        stanza = b"<message xmlns='jabber:client' type='chat' to='%s@localhost'><body>%d</body>"
        while tally.is_running:
            self._said[side] += 1
            message = stanza % (self.players[1 - side], self._said[side]) + b"</message>"
            self._hear(side, await self.step(tally, self.pages[side], message))

    def _hear(self, side, text):
        for number in re.findall(rb"<body>(\d+)</body>", text):
            self._heard[side] += 1
            expect_equal(int(number), self._heard[side])


class MudPages(Pages):
    """One player, who carries a thing that nobody else touches to the next zone and back."""

    door = "mud"

    def login(self, name):
        return [b"%s\n" % name, b"%s\n" % PASSWORD]

    async def open(self):
        expect(await self.pages[0].ask(b"elf\n"), b"Sala 0")

    def scripts(self, tally):
        return [self._play(tally)]

    async def _play(self, tally):
        thing = THINGS[-1].encode()
        while tally.is_running:
            for command, reply in [
                (b"podnies " + thing, b"Podnosisz " + thing),
                (b"idz dalej", b"Sala 1"),
                (b"opisz mnie", b"Plecak: " + thing),
                (b"idz wstecz", b"Sala 0"),
                (b"upusc " + thing, b"Upuszczasz " + thing),
            ]:
                expect(await self.step(tally, self.pages[0], command + b"\n"), reply)
