import pytest

from proto.messages.base import pack, unpack
from tests.support.xmpp import error

LANG = "{http://www.w3.org/XML/1998/namespace}lang"
ENGLISH = "en", "There is no account nikt@localhost."
POLISH = "pl", "Nie ma konta nikt@localhost."


@pytest.mark.parametrize(
    ("stream", "attributes", "expected"),
    [
        ("", "", ENGLISH),
        ("pl", "", POLISH),
        ("", "xml:lang='pl-PL'", POLISH),
        ("pl", "xml:lang='en'", ENGLISH),
        ("pl", "xml:lang='de'", ENGLISH),
        ("", '''note=" xml:lang='pl'"''', ENGLISH),
    ],
)
def test_an_error_is_in_the_stanzas_language_or_else_the_streams(
    steady, stream, attributes, expected
):
    ala = steady.client("ala", language=stream)
    steady.service.restart()
    ala.sends(f"<message to='nikt@localhost' {attributes}><body>hej</body></message>")
    text = ala.receives(error("service-unavailable", "message")).find(".//{*}text")
    assert (text.get(LANG), text.text) == expected


def test_the_room_service_is_named_in_the_clients_language(steady):
    for language, name in (("", "Pokoje"), ("pl", "Pokoje"), ("en", "Rooms")):
        ala = steady.client("ala", f"in-{language}", language)
        items = "<query xmlns='http://jabber.org/protocol/disco#items'/>"
        ala.asks("get", items, "localhost", f"<iq><query><item name='{name}'/></query></iq>")


def test_a_chess_connection_gets_a_refusal_that_its_door_can_word(steady):
    ala = steady.player("Ala")
    ala.says("nikt", "hej")
    [refused] = unpack(pack(ala.news()))
    assert (refused.text, refused.refusal().worded("pl")) == (ENGLISH[1], POLISH[1])
