"""The guide's example game, added to a copy of the project just as the guide says."""

import shutil

from tests.support.programs import ROOT
from tests.support.server import SERVICES, Server, free_port

PROCFILE_LINE = "tally: exec python -P -m services.runtime.respawn services.tally\n"


def tally_server(folder, example=ROOT / "docs" / "example", **settings):
    project = folder / "project"
    for package in ("proto", "gateway", "services"):
        shutil.copytree(ROOT / package, project / package)
    shutil.copytree(example, project, dirs_exist_ok=True)
    (project / "Procfile").write_text((ROOT / "Procfile").read_text() + PROCFILE_LINE)
    port = free_port()
    server = Server(
        folder,
        command=["honcho", "-f", str(project / "Procfile"), "start", "broker", "gateway", "tally"],
        tally_port=port,
        **{f"{door}_port": "off" for door in SERVICES},
        **settings,
    )
    server.env["PYTHONPATH"] = str(project)
    server.ports = {"tally": port}
    return server
