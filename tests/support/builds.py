"""A copy of the project for a server to run from, which a test then changes to a newer version."""

import shutil

from tests.support.programs import ROOT, eventually


class Build:
    def __init__(self, server):
        """The server, and the commands that it runs, use this copy."""
        self.root, self.server = server.folder / "build", server
        for package in ("clients", "gateway", "proto", "services"):
            shutil.copytree(ROOT / package, self.root / package)
        shutil.copy(ROOT / "Procfile", self.root)
        server.env["PYTHONPATH"] = str(self.root)

    def settle(self):
        """A process needs a moment after its start before its files may change."""
        eventually(lambda: all(one.is_preloaded for one in self.server.statuses().values()))

    def edit(self, name, old, new):
        file = self.root / name
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new, 1))

    def add_field_to_chess_players(self):
        player = "class Player(Message):\n    name: str\n"
        self.edit("proto/messages/chess.py", player, f"{player}    rating: int = 1500\n")

    def add_migration(self, service, sql):
        folder = self.root / "services" / service / "migrations"
        file = folder / f"{len(list(folder.glob('[0-9]*'))) + 1:03}_later.sql"
        file.write_text(sql)
        return file
