"""What one player writes reaches another as text, whichever ports they use."""

import pytest

from tests.support import chess, xmpp

HOSTILE = "A&#x9b;2J&#x202e;B\x9d0;\u202dC"
RIGHT_TO_LEFT = "\u2067שלום\u200f!\u2069 می\u200cخواهم 👩\u200d👩\u200d👧 ❤\ufe0f"


@pytest.fixture(scope="module")
def writer(server):
    with chess.register(server.ports["chess"], "writer") as player:
        yield player


@pytest.mark.parametrize("enter", [chess.guest, chess.register])
def test_no_control_reaches_a_terminal_on_the_chess_port(port, writer, enter):
    with enter(port, "reader") as reader:
        chess.start_game(writer, reader)  # a guest chats only with opponents
        writer.sends(f"<message to='{reader.name}'>{HOSTILE}</message>")
        reader.gets("message", "A2JB0;C")
        writer.asks("message", RIGHT_TO_LEFT, to=reader.name)
        line = reader.line()
        assert "\u2067" not in line
        assert chess.conforming("from-server", line).text == RIGHT_TO_LEFT


def test_a_jabber_client_gets_every_script_and_no_control(server, writer):
    xmpp.register(server, "jabber")
    with xmpp.logged_in(server, "jabber") as reader:
        reader.available()
        writer.sends(f"<message to='jabber'>{HOSTILE}</message>")
        writer.asks("message", RIGHT_TO_LEFT, to="jabber")
        reader.hears("A2JB0;C", RIGHT_TO_LEFT)
        for written, heard in {
            HOSTILE: "A\ufffd2J\ufffdB\ufffd0;\ufffdC",
            "\x9b": "\ufffd",
            "&#0155;&#x0009B;&#380;": "\ufffd\ufffdż",
            "<![CDATA[&#x9b;]]\x9b>]]>": "&#x9b;]]\ufffd>",
            RIGHT_TO_LEFT: RIGHT_TO_LEFT,
        }.items():
            reader.sends(f"<message to='{reader.jid}'><body>{written}</body></message>")
            reader.hears(heard)
        reader.sends(f"<message to='writer@localhost'><body>{HOSTILE}</body></message>")
        writer.gets("message", "A\ufffd2J\ufffdB\ufffd0;\ufffdC")
