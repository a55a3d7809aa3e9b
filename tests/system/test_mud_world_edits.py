"""Two MUD workers, and only one is restarted after an edit that moves a place to another zone."""

import shutil

import pytest

from tests.services.mud.game import WORLD
from tests.support.mud import Player, names
from tests.support.programs import eventually
from tests.support.server import Server
from tests.system.test_mud_workers import census, shares


def move_place(world, place, source, target):
    text = (world / source).read_text()
    start = text.index(f"[places.{place}]")
    end = text.index("\n[", start)
    (world / source).write_text(text[:start] + text[end:])
    (world / target).write_text(f"{(world / target).read_text()}\n{text[start:end]}")


@pytest.mark.long
@pytest.mark.parametrize("restarted", ["mud/dom", "mud/bagna"])
def test_the_stored_row_decides_who_owns_a_character(tmp_path, restarted):
    world = shutil.copytree(WORLD, tmp_path / "world")
    with Server(tmp_path, "mud", mud_workers=2, mud_world=world, mud_pace=0) as server:
        eventually(lambda: shares(server) == [1, 1])
        port = server.ports["mud"]
        with Player(port).enters("ala") as ala, Player(port).enters("ola") as ola:
            for command in "podnies klucz", "podnies miksture", "e", "upusc miksture":
                ala.does(command)
            move_place(world, "grobla", "bagna.toml", "dom.toml")
            [worker] = [s.name for s in server.statuses().values() if restarted in s.shards]
            server.run("tawerna", "admin", "restart", worker, check=True)

            # A second login asks either worker where the character is.
            with Player(port).enters("ala") as again:
                assert "przejęło inne połączenie" in ala.rest().decode()
                assert names(again.seen, "Przedmioty") == ["mikstura"]
                again.does("upusc klucz")
                ola.sends("e")
                seen = ola.hears("Przedmioty: mikstura, klucz")
                assert names(seen, "Postacie") == ["ala"]
                assert names(again.does("opisz mnie"), "Plecak") == []

                players = [(one.name, one.place, one.zone) for one in census(server, "gracze")]
                assert players == [("ala", "Grobla", "Dom"), ("ola", "Grobla", "Dom")]
                items = [one.name for one in census(server, "przedmioty")]
                assert (items.count("klucz"), items.count("mikstura")) == (1, 1)
                for command in "podnies klucz", "e":
                    again.does(command)
                assert names(again.does("opisz mnie"), "Plecak") == ["klucz"]
                assert census(server, "gracze")[0].zone == "Bagna"
