"""The guide's example game, added to a copy of the project just as the guide says."""

import shutil

from tests.support.programs import ROOT
from tests.support.server import SERVICES, Server, free_port

PROCFILE_LINE = "tally: exec python -P -m services.runtime.respawn services.tally\n"


def tally_server(folder, example=ROOT / "docs" / "example", *, web=False, **settings):
    project = folder / "project"
    for package in ("proto", "gateway", "services"):
        shutil.copytree(ROOT / package, project / package)
    shutil.copytree(example, project, dirs_exist_ok=True)
    (project / "Procfile").write_text((ROOT / "Procfile").read_text() + PROCFILE_LINE)
    ports = {"tally": free_port()} | ({"web": free_port()} if web else {})
    processes = ["broker", "gateway", "tally", *(SERVICES["web"] if web else ())]
    server = Server(
        folder,
        command=["honcho", "-f", str(project / "Procfile"), "start", *processes],
        **{f"{door}_port": ports.get(door, "off") for door in (*SERVICES, "tally")},
        **settings,
    )
    server.env["PYTHONPATH"] = str(project)
    server.ports = ports
    return server
