"""The shared login, on a server whose chess port is off."""

import http.client
import json

import pytest

from gateway import limits
from tests.support.programs import PATIENCE
from tests.support.server import Server

ALA = {"name": "Żaneta", "password": "kot-ma-ale"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), "web") as server:
        assert post(server, "register", ALA)[0] == 200
        yield server


def post(server, route, body, source="127.0.0.1", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.ports["web"], PATIENCE, (source, 0))
    data = body if isinstance(body, bytes) else json.dumps(body)
    connection.request(
        "POST", f"/api/{route}", data, {"Content-Type": "application/json"} | headers
    )
    response = connection.getresponse()
    text = response.read()
    connection.close()
    assert "Set-Cookie" not in response.headers
    is_json = response.headers.get_content_type() == "application/json"
    return response.status, json.loads(text) if is_json else text


def test_a_password_gives_a_token_that_logs_in_again(server):
    status, first = post(server, "login", ALA | {"name": "żaneta"})
    assert (status, first["name"], first["guest"]) == (200, "Żaneta", False)
    status, again = post(server, "login", {"token": first["token"]})
    assert (status, again["name"], again["guest"]) == (200, "Żaneta", False)


def test_a_guest_comes_back_by_token(server):
    status, first = post(server, "guest", {"name": "ela"})
    assert (status, first["name"][:4], first["guest"]) == (200, "ela~", True)
    again = post(server, "login", {"token": first["token"]})[1]
    assert (again["name"], again["guest"]) == (first["name"], True)


@pytest.mark.parametrize(
    "route, body, code",
    [
        ("login", ALA | {"password": "pies-ma-ole"}, "bad-login"),
        ("login", {"token": "stale"}, "bad-login"),
        ("login", {"token": ""}, "bad-login"),
        ("login", {"name": "a\0b", "password": "\0"}, "bad-login"),
        ("guest", {"name": "<b>"}, "bad-name"),
        ("register", ALA, "name-taken"),
        ("register", ALA | {"name": "<b>"}, "bad-name"),
        ("register", {"name": "ola", "password": "krotkie"}, "bad-password"),
        ("register", {"name": "ola"}, "bad-request"),
        ("login", ALA | {"name": 7}, "bad-request"),
        ("login", ALA | {"password": "\ud800"}, "bad-request"),
        ("login", [], "bad-request"),
        ("login", b"\xff{", "bad-request"),
        pytest.param("login", b"[" * 10_000, "bad-request", id="deep"),
        pytest.param("login", ALA | {"password": "x" * 20_000}, "too-large", id="large"),
    ],
)
def test_a_refusal_has_a_code_and_a_text(server, route, body, code):
    status, answer = post(server, route, body)
    assert (status, answer["error"]) == (400, code)
    assert answer["text"]


def test_another_site_cannot_make_an_account(server):
    ola = ALA | {"name": "ola"}
    assert post(server, "register", ola, Origin="http://evil.example")[0] == 403
    assert post(server, "register", ola, **{"Content-Type": "text/plain"})[0] == 400
    assert post(server, "register", ola, Origin=f"http://127.0.0.1:{server.ports['web']}")[0] == 200


@pytest.mark.long
def test_an_address_gets_only_so_many_accounts(server):
    answers = [
        post(server, "register", ALA | {"name": f"uczen{number}"}, "127.0.1.2")[1].get("error")
        for number in range(limits.REGISTRATIONS_PER_HOUR + 30)
    ]
    assert set(answers[: limits.REGISTRATIONS_PER_HOUR]) == {None}
    assert "too-many-registrations" in answers
    assert post(server, "register", ALA | {"name": "sasiad"}, "127.0.1.3")[0] == 200


def test_a_refusal_comes_in_the_first_language_asked_for(server):
    wrong = {"name": "nikt", "password": "nie-to-haslo"}
    _, answer = post(server, "login", wrong, "127.0.0.9", **{"Accept-Language": "pl-PL,en;q=0.5"})
    assert answer == {"error": "bad-login", "text": "Nieprawidłowe imię lub hasło."}
    _, answer = post(server, "login?lang=en", wrong, "127.0.0.9", **{"Accept-Language": "pl"})
    assert answer["text"] == "The name or the password is wrong."
