"""A class list, imported from the shell and by an organiser's upload."""

import csv
import io
import json
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import quote

import pytest

from clients.tawerna.remote import Remote
from proto.messages.accounts import SHARD
from proto.messages.organisers import SetRole
from proto.tables.rows import MOST_BYTES
from tests.support.programs import PATIENCE, run
from tests.support.server import Server
from tests.support.workbooks import workbook

pytestmark = pytest.mark.long
PASSWORD = "kot-ma-ale"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), "web") as server:
        yield server


def post(server, route, body, **headers):
    if not isinstance(body, bytes):
        body, headers = json.dumps(body), {"Content-Type": "application/json"}
    with closing(HTTPConnection("127.0.0.1", server.ports["web"], PATIENCE)) as connection:
        connection.request("POST", f"/api/{route}", body, headers)
        response = connection.getresponse()
        text = response.read()
        return response.status, json.loads(text) if text.startswith(b"{") else text


def logs_in(server, name, password):
    return post(server, "login", {"name": name, "password": password})[0] == 200


def accounts(server):
    return {each["name"] for each in json.loads(admin(server, "list", "--json").stdout)}


def admin(server, *arguments, **options):
    return server.run("tawerna", "admin", "user", *arguments, **options)


def imported(server, content, *options):
    (server.folder / "class.csv").write_bytes(content)
    done = admin(server, "import", "class.csv", *options)
    return list(csv.DictReader(io.StringIO(done.stdout.removeprefix("\ufeff")))), done


def test_a_plain_list_is_previewed_added_and_not_added_again(server):
    listed = "Łucja goniec123\r\n\r\nKuba Nowak wieza1234\r\nAla Lis\r\n".encode("cp1250")
    before = accounts(server)
    preview, done = imported(server, listed, "--dry-run")
    assert "Windows-1250 is assumed" in done.stderr
    assert "Would add 3 accounts." in done.stderr
    assert accounts(server) == before

    rows, _ = imported(server, listed, "--group", "2b", "--supervised")
    assert [row["name"] for row in rows] == [row["name"] for row in preview]
    assert (rows[0]["name"], rows[1]["password"], rows[1]["surname"]) == (
        "Łucja",
        "wieza1234",
        "Nowak",
    )
    assert all(logs_in(server, row["name"], row["password"]) for row in rows)

    again, done = imported(server, listed, "--group", "2b", "--supervised")
    assert [row["status"] for row in again] == ["existing"] * 3
    assert "Added 0 accounts; 3 already there." in done.stderr
    assert accounts(server) == before | {row["name"] for row in rows}


def test_one_bad_row_adds_nobody(server):
    _, done = imported(server, b"Klasa 3a\nlogin;haslo\ndobry;wieza1234\nzly;krotkie\n")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("Error: class.csv: Row 4: A password has")
    assert "dobry" not in accounts(server)


def test_another_encoding_can_be_named_and_the_output_is_no_formula(server):
    listed = "login,first name,surname\nhelene,Hélène,=1+1".encode("cp1252")
    (row,), done = imported(server, listed, "--encoding", "windows-1252")
    assert (row["first_name"], row["surname"]) == ("Hélène", "'=1+1")
    assert done.stderr == "Added 1 account.\n"


def test_a_list_comes_from_a_pipe_in_an_ascii_locale(server):
    env = server.env | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = run("tawerna", "admin", "user", "import", "-", env=env, input="Żaneta Śliwa")
    assert ",Żaneta,Śliwa,new" in done.stdout


def set_role(server, name, role):
    with Remote(server.settings) as remote:
        remote.ask(SHARD, SetRole(name, role))


def bearer(server, name, *roles):
    post(server, "register", {"name": name, "password": PASSWORD})
    for role in roles:
        set_role(server, name, role)
    _, answer = post(server, "login", {"name": name, "password": PASSWORD})
    return {"Authorization": f"Bearer {quote(answer['token'])}"}


@pytest.fixture(scope="module")
def organiser(server):
    return bearer(server, "trener", "organiser")


def upload(server, body, query="", **headers):
    return post(server, f"accounts/organiser/import/file?{query}", body, **headers)


def test_an_organiser_previews_and_imports_a_workbook(server, organiser):
    pupils = [[f"Imię{n}", f"Nazwisko{n}", "x"] for n in range(30)]
    book = workbook(["Klasa 4c"], ["Imię", "Nazwisko", "Uwagi"], *pupils)
    before = accounts(server)
    status, preview = upload(server, book, "group=4c&dry_run=true&lang=pl", **organiser)
    assert (status, preview["notes"]) == (200, ["Pominięto kolumny: Uwagi."])
    assert [card["row"] for card in preview["cards"]] == list(range(3, 33))
    assert accounts(server) == before

    cards = upload(server, book, "group=4c&supervised=true", **organiser)[1]["cards"]
    assert accounts(server) - before == {card["name"] for card in preview["cards"]}
    assert logs_in(server, cards[29]["name"], cards[29]["password"])


@pytest.mark.parametrize(
    ("body", "query", "code", "text"),
    [
        (b"ala tajnehaslo", "lang=pl", "bad-file", "Wiersz 1 (ala …): nie da się"),
        (b"", "", "bad-file", "no pupils"),
        (b"ala", "encoding=-h", "bad-file", "No encoding is called -h."),
        (b"ala", "dry_run=maybe", "bad-request", "dry_run"),
        (b"a" * (MOST_BYTES + 1), "", "too-large", "2 MiB"),
        (b"a" * (MOST_BYTES + 9), "", "too-large", "2 MiB"),
    ],
    ids=range(6),
)
def test_a_bad_upload_is_told_why(server, organiser, body, query, code, text):
    status, answer = upload(server, body, query, **organiser)
    assert (status, answer["error"]) == (400, code)
    assert text in answer["text"]


def test_nobody_else_may_upload(server, organiser):
    guest = {"Authorization": f"Bearer {quote(post(server, 'guest', {})[1]['token'])}"}
    former = bearer(server, "dawny", "organiser")
    set_role(server, "dawny", "player")
    foreign = organiser | {"Origin": "http://other.example"}
    assert upload(server, b"intruz wieza1234")[0] == 401
    assert upload(server, b"intruz wieza1234", Authorization="Bearer wrong")[0] == 401
    for headers in guest, bearer(server, "gracz"), former, foreign:
        assert upload(server, b"intruz wieza1234", **headers)[0] == 403
    assert "intruz" not in accounts(server)
