"""The stored backups. Each is named after the number of migrations that there were in all."""

from pathlib import Path

from services.runtime.migrate import files_in
from tests.support.programs import ROOT

FOLDER = Path(__file__).with_name("backups")


def current_name():
    return f"{sum(len(files_in(f)) for f in ROOT.glob('services/*/migrations')):03}"


def names():
    return sorted(file.name.removesuffix(".tar.xz") for file in FOLDER.glob("*.tar.xz"))
