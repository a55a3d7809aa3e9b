"""The manual's lists stay in step with the code."""

import dataclasses
import re

from clients.tawerna.admin import admin
from gateway import limits
from proto.messages.base import Event, kinds
from proto.settings import REGISTRY
from proto.wire import lines, xml
from tests.support.programs import ROOT


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text()


def test_every_setting_is_listed():
    """With its default. Where there is none, the manual's cell is prose and not one value."""
    rows = re.findall(r"^\| (`TAWERNA_.*?) \| (?:`([^`]*)`|.*?) \|", page("settings"), re.MULTILINE)
    listed = [(name, default) for cell, default in rows for name in re.findall(r"\w+", cell)]
    assert sorted(listed) == sorted((f"TAWERNA_{s.name}", s.default) for s in REGISTRY.values())


def test_no_service_or_door_reads_a_setting_past_the_registry():
    files = [file for part in ("gateway", "services") for file in (ROOT / part).rglob("*.py")]
    reading = re.compile(r"\.environment\.(?!port\()")  # any door has a port, registered or not
    assert [file for file in files if reading.search(file.read_text())] == []


def test_every_event_is_listed_with_its_fields():
    rows = re.findall(r"^\| `([\w.-]+)` \| (.*?) \|", page("events"), re.MULTILINE)
    assert {topic: re.findall(r"\w+", fields) for topic, fields in rows} == {
        kind.topic: [field.name for field in dataclasses.fields(kind)]
        for kind in kinds(Event)
        if kind.__module__.startswith("proto.")
    }


def test_every_admin_command_is_listed():
    text = page("administration")
    assert [name for name in admin.list_commands(None) if f"`{name}" not in text] == []


def test_the_limits_are_stated():
    stated = [
        f"A line | {lines.LONGEST >> 10} KiB",
        f"{xml.LARGEST_BEFORE_LOGIN >> 10} KiB before login, {xml.LARGEST >> 10} KiB after",
        f"{xml.DEEPEST} levels",
        f"not read | {limits.MOST_UNREAD_BYTES >> 20} MiB",
        f"connections | {limits.CONNECTIONS_PER_ADDRESS:,}",
        f"accounts | {limits.REGISTRATIONS_PER_HOUR} an hour",
        f"logins | {limits.FAILED_LOGINS_AT_ONCE}, then {limits.FAILED_LOGINS_PER_SECOND:g}",
    ]
    assert [limit for limit in stated if limit not in page("limits")] == []


def test_every_link_and_picture_is_there():
    broken = [
        f"{file.name}: {target}"
        for file in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", file.read_text())
        if not (file.parent / target).exists()
    ]
    assert broken == []


def test_every_test_that_holds_a_requirement_is_there():
    cited = re.findall(r"`(tests/[\w/]+\.py)::(\w+)", page("requirements"))
    assert len(cited) > 100
    missing = [name for file, name in cited if f"def {name}(" not in (ROOT / file).read_text()]
    assert missing == []
