"""What the manual and the example of release 263fa4d told people to import and use."""

import ast
import dataclasses
import importlib

import pytest

from clients.marynarz.view import View
from tests.compatibility.test_released_example import FROZEN
from tests.support.programs import ROOT

PROMISED = {
    "gateway.doors": "Door Door.in_browser tcp",
    "gateway.logins": "Logins.register Logins.with_password Logins.with_token",
    "gateway.session": "Session Session.attach Session.logged_in Session.spawn Session.write",
    "gateway.state": "Gateway",
    "proto.errors": "Refusal",
    "proto.messages.base": "Event Message Order Query Query.route message",
    "proto.messages.delivery": "Conn Refused",
    "proto.settings": "Settings.environment",
    "proto.wire.lines": "LineReader Overlong",
    "services.runtime.context": "Context Context.publish Context.tell Context.tell_all",
    "services.runtime.main": "serve",
    "services.runtime.respawn": "",
    "services.runtime.service": "Plan Service Service.alarm Service.query Service.tick",
    "tests.support.embedded": "embedded",
}
"""Entries are added, and never removed."""


def members(owner):
    """A dataclass's field with no default is not an attribute of the class."""
    fields = dataclasses.fields(owner) if dataclasses.is_dataclass(owner) else ()
    return {*dir(owner), *(field.name for field in fields)}


@pytest.mark.parametrize("module", PROMISED)
def test_each_name_keeps_its_import_path_and_is_in_the_manual(module):
    imported = importlib.import_module(module)
    page = (ROOT / "docs" / "compatibility.md").read_text()
    [row] = [line for line in page.splitlines() if line.startswith(f"| `{module}` |")]
    for name in PROMISED[module].split():
        top, _, member = name.partition(".")
        owner = getattr(imported, top)
        assert not member or member in members(owner), name
        assert f"`{top}`" in row and (not member or f"`{member}`" in row), name


def test_all_that_the_example_imports_is_promised():
    imported = {
        (node.module, alias.name)
        for file in FROZEN.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.ImportFrom)
        and node.module not in ("pathlib", "proto.messages.tally")
        for alias in node.names
    }
    promised = {(module, name) for module, names in PROMISED.items() for name in names.split()}
    assert imported
    assert imported - promised == set()


def test_a_strategy_sees_the_promised_fields():
    table = View()
    for line in b"RUNDA 1 0\n", b"3 0 2 1 3 2 10\n", b"3 0 1 1 0 2 0\n", b"RUNDA 2 1\n":
        table.hear(line)
    [last] = table.rounds
    assert (table.me, table.starter, table.losses) == (1, 1, {0: 1, 1: 0, 2: 0})
    assert (last.starter, last.numbers, last.loser) == (0, {0: 2, 1: 3, 2: 10}, 0)
    assert table.random.randint(7, 7) == 7
