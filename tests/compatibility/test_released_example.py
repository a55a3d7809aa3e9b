"""The example game of release 263fa4d, installed as its guide says. Never edit the frozen copy."""

from pathlib import Path

from tests.support.example import tally_server
from tests.support.peer import Peer

FROZEN = Path(__file__).with_name("example_263fa4d")


def test_it_is_played_through_a_kill(tmp_path):
    with tally_server(tmp_path, FROZEN) as server, Peer(server.ports["tally"]) as ala:
        ala.receives("TOTAL 0")
        with Peer(server.ports["tally"]) as ola:
            ola.receives("TOTAL 0")
            ala.sends("11", "3")
            ala.receives("ERROR Add from 1 to 10.", "TOTAL 3")
            ola.receives("TOTAL 3")

            server.kill("tally")  # its successor reads the untagged hellos from the store
            ola.sends("4")
            ola.receives("TOTAL 7")
        ala.receives("TOTAL 7")
        server.stop()
        assert ala.line().startswith("BYE ")
