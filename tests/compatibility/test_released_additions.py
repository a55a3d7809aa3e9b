"""The released example with all that its guide lists under "More", written against 263fa4d."""

import asyncio
import json
import shutil
import subprocess
from pathlib import Path
from urllib.request import urlopen

import aiohttp
import pytest

from tests.compatibility.test_released_example import FROZEN
from tests.support.example import tally_server
from tests.support.peer import Peer
from tests.support.programs import PATIENCE, eventually

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("additions")
    game = shutil.copytree(FROZEN, folder / "game")
    shutil.copytree(Path(__file__).with_name("additions_263fa4d"), game, dirs_exist_ok=True)
    with tally_server(folder, game, web=True) as running:
        with Peer(running.ports["tally"]) as ala:
            ala.sends("new ala tajne-haslo")
            ala.until(b"TOTAL 1\n")
        yield running


def log_in(server, line="old ala tajne-haslo"):
    """The token and the total."""
    with Peer(server.ports["tally"]) as peer:
        peer.sends("old ala zle-haslo", line)
        peer.receives("HELLO", "ERROR bad-login")
        return peer.line().removeprefix("TOKEN "), int(peer.line().removeprefix("TOTAL "))


def test_a_door_logs_in_by_password_and_by_token(server):
    token, total = log_in(server)
    assert log_in(server, f"token {token}")[1] == total + 1


def test_a_query_is_served_with_all_its_fields(server):
    _, total = log_in(server)
    with urlopen(f"http://127.0.0.1:{server.ports['web']}/api/tally/total?times=3") as answer:
        assert json.load(answer) == {"total": 3 * total}


def test_an_event_is_shown_with_all_its_fields(server, tmp_path):
    heard, command = tmp_path / "events", ["tawerna", "admin", "events", "tally", "--json"]
    with heard.open("w") as out, subprocess.Popen(command, env=server.env, stdout=out) as follower:
        try:
            eventually(lambda: log_in(server) and heard.read_text().endswith("\n"))
        finally:
            follower.terminate()
    event = json.loads(heard.read_text().splitlines()[0])
    assert (event["topic"], event["fields"]) == ("tally.joined", {"name": "ala"})


def test_a_page_reaches_the_door(server):
    async def converse():
        page, heard = f"http://127.0.0.1:{server.ports['web']}", b""
        async with (
            aiohttp.ClientSession() as http,
            http.ws_connect(f"{page}/ws/tally", origin=page) as socket,
        ):
            await socket.send_str("old ala tajne-haslo\n")
            while b"TOTAL" not in heard:
                data = (await socket.receive(PATIENCE)).data
                heard += data.encode() if isinstance(data, str) else data
        return heard

    assert asyncio.run(converse()).startswith(b"HELLO\nTOKEN ")
