"""A long message to a room leaves in slices, and still arrives whole and in its place."""

import asyncio
import ssl
from contextlib import ExitStack
from itertools import count

import aiohttp
import pytest
from lxml import etree

from gateway.long_output import SLICE, Backlog, Writers
from tests.support import xmpp
from tests.support.programs import PATIENCE
from tests.support.server import Server

LONG = "".join(f"{number}ż " for number in range(27_000))
OPEN = "<open xmlns='urn:ietf:params:xml:ns:xmpp-framing' version='1.0'/>"
JOIN = "<x xmlns='http://jabber.org/protocol/muc'/>"
_NUMBERS = count()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    settings = {"tls": "web", "xmpp_insecure": 1, "rate_limit": 0, "storage_quota": 0}
    with Server(tmp_path_factory.mktemp("long"), "xmpp", "web", **settings) as running:
        xmpp.register(running, "ala", "ola")
        yield running


@pytest.fixture
def room():
    return f"sala{next(_NUMBERS)}@rooms.localhost"


@pytest.fixture
def occupant(server, room):
    def enter(name, *, is_secure=True):
        client = stack.enter_context(xmpp.Client(server))
        client.secures() if is_secure else client.opens()
        client.logs_in(name).enters(room, name)
        return client

    with ExitStack() as stack:
        yield enter


def say(speaker, room, texts):
    for text in texts:
        speaker.says(room, text, "groupchat")
        speaker.awaits("<message><body/></message>")


def test_a_backlog_gives_slices_or_whole_messages():
    backlog, long = Backlog(), bytes(range(256)) * 40
    for parts in (b"a", long), (b"",), (b"b",), (b"c", long):
        backlog.add(*parts)
    assert backlog.take_message() == b"a" + long
    slices = []
    while backlog.size:
        slices.append(backlog.take_slice())
    assert (b"".join(slices), max(map(len, slices))) == (b"bc" + long, SLICE)


def test_the_loop_turns_while_many_are_written_to():
    sent, seen = [], []

    async def write_to_all():
        writers = Writers()
        for _ in range(100):
            pieces = iter([250_000])
            writers.add(lambda _, pieces=pieces: sent.append(next(pieces, 0)) or sent[-1])
        while sum(sent) < 100 * 250_000:
            await asyncio.sleep(0)
            seen.append(sum(sent))

    asyncio.run(write_to_all())
    assert seen == [*range(5 * 250_000, 101 * 250_000, 5 * 250_000)]


@pytest.mark.long
@pytest.mark.parametrize("is_secure", [True, False], ids=["tls", "plain"])
def test_long_and_short_messages_keep_their_order_up_to_the_end(room, occupant, is_secure):
    ala, ola = occupant("ala"), occupant("ola", is_secure=is_secure)
    texts = ["raz", LONG, "dwa", LONG[1:], LONG[2:], "trzy"]
    for _ in range(10):
        say(ala, room, texts)
        ola.hears(*texts)
    say(ala, room, texts)
    ola.sends("</stream:stream>")
    ola.hears(*texts)
    with pytest.raises(EOFError):
        ola.awaits("<nothing/>")


@pytest.mark.long
@pytest.mark.parametrize("is_secure", [True, False], ids=["tls", "plain"])
def test_whoever_never_reads_is_dropped_and_the_room_goes_on(room, occupant, is_secure):
    ala, _ = occupant("ala"), occupant("ola", is_secure=is_secure)
    for _ in range(200):
        ala.says(room, LONG, "groupchat")
        if any(stanza.get("type") == "unavailable" for stanza in ala.news()):
            break
    else:
        pytest.fail("she is still in the room")
    say(ala, room, ["dalej"])


@pytest.mark.long
def test_a_page_under_tls_gets_each_in_one_frame(server, room, occupant):
    ala, texts = occupant("ala"), [LONG, "dwa", LONG[1:], LONG[2:]]
    login = OPEN, xmpp.auth("PLAIN", f"\0ola\0{xmpp.PASSWORD}"), OPEN, xmpp.bind("www")
    trust = ssl.create_default_context(cafile=server.data / "tls" / "cert.pem")
    url = f"wss://127.0.0.1:{server.ports['web']}/ws/xmpp"

    async def next_with(page, child):
        while True:
            stanza = etree.fromstring(await page.receive_str(timeout=PATIENCE))
            if (text := stanza.findtext(child)) is not None:
                return text

    async def visit():
        async with (
            aiohttp.ClientSession() as http,
            http.ws_connect(url, ssl=trust, server_hostname="localhost") as page,
        ):
            for step in (*login, f"<presence to='{room}/ola'>{JOIN}</presence>"):
                await page.send_str(step)
            await next_with(page, "{*}subject")
            for _ in range(10):
                say(ala, room, texts)
                assert [await next_with(page, "{*}body") for _ in texts] == texts

    asyncio.run(visit())
