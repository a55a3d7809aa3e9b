"""Callers, orders and typed fields on /api, with the game in `api_game`."""

import http.client
import json
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

import pytest

from proto.messages.accounts import SHARD
from proto.messages.callers import Role
from proto.messages.organisers import SetBan
from tests.gateway.web.test_login import post
from tests.support.example import tally_server
from tests.support.programs import PATIENCE

ONE = {"marks": [{"number": 1}]}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    game = Path(__file__).with_name("api_game")
    with tally_server(tmp_path_factory.mktemp("api"), game, web=True) as running:
        yield running


def token_of(server, name, route="register"):
    return post(server, route, {"name": name, "password": "kot-ma-ale"})[1]["token"]


def bearer(token):
    return {"Authorization": f"Bearer {quote(token)}"}


@pytest.fixture(scope="module")
def zaneta(server):
    return bearer(token_of(server, "Żaneta"))


def get(server, route, **headers):
    with closing(http.client.HTTPConnection("127.0.0.1", server.ports["web"], PATIENCE)) as web:
        web.request("GET", f"/api/tally/{route}", headers=headers)
        response = web.getresponse()
        body = response.read()
        return response, json.loads(body) if body.startswith(b"{") else body


def total(server):
    return get(server, "look?times=1")[1]["total"]


def test_a_query_carries_its_caller(server, zaneta):
    anyone = {"total": 0, "role": Role.ANYONE, "name": "", "address": "127.0.0.1"}
    assert get(server, "look?times=0")[1] == anyone
    assert get(server, "look?times=0", Authorization="Basic YTpi")[1] == anyone
    response, seen = get(server, "look?times=0", **zaneta)
    assert seen == anyone | {"role": Role.ACCOUNT, "name": "Żaneta"}
    assert response.headers["Cache-Control"] == "no-store"
    as_curl_sends_it = f"bearer {token_of(server, 'Gość', 'guest')}".encode()
    seen = get(server, "look?times=0", Authorization=as_curl_sends_it)[1]
    assert (seen["role"], seen["name"][:5]) == (Role.GUEST, "Gość~")


def test_an_order_is_posted_and_sets_only_public_fields(server, zaneta):
    before = total(server)
    order = {"marks": [{"number": 2}, {"number": 3}], "bonus": 100, "note": "a\nb"}
    status, seen = post(server, "tally/add", order, **zaneta)
    assert (status, seen["total"], seen["name"]) == (200, before + 5, "Żaneta")
    assert get(server, "look?times=002&scale=0.25")[1]["total"] == (before + 5) / 2
    assert get(server, "add?marks=1", **zaneta)[0].status in (404, 405)


def test_whoever_may_not_ask_changes_nothing(server, zaneta):
    before, revoked = total(server), bearer(token_of(server, "wandal"))
    server.ask(SHARD, SetBan("wandal", True))
    for route, headers, refused in [
        ("add", {}, (401, "login-required")),
        ("add", bearer("żaneta.9999999999.00"), (401, "bad-login")),
        ("add", {"Authorization": b"Bearer \xff~%ff"}, (401, "bad-login")),
        ("add", revoked, (401, "bad-login")),
        ("add", bearer(token_of(server, "ola", "guest")), (403, "forbidden")),
        ("reset", zaneta, (403, "forbidden")),
        ("add", zaneta | {"Content-Type": "text/plain"}, (400, "bad-request")),
    ]:
        status, answer = post(server, f"tally/{route}", ONE, **headers)
        assert (status, answer["error"]) == refused
    assert post(server, "tally/add", ONE, Origin="http://evil.example", **zaneta)[0] == 403
    assert get(server, "look?times=1", **revoked)[0].headers["WWW-Authenticate"] == "Bearer"
    assert total(server) == before


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ({}, "The field marks is required."),
        ({"marks": [{"number": "1"}]}, "The field marks has a wrong type or value."),
        ({"marks": [{"number": 10**30}]}, "The field marks has a wrong type or value."),
        ({"marks": [{"number": 1, "is_checked": True}]}, "The field marks has a wrong"),
        (ONE | {"note": "\0"}, "The field note has a wrong type or value."),
        (ONE | {"note": "\ud800"}, "The body must be a JSON object."),
        (b'{"note": "\xff"}', "The body must be a JSON object."),
        ([], "The body must be a JSON object."),
        pytest.param(b'{"a":' + b"[" * 16_000, "The body must be a JSON object.", id="deep"),
        pytest.param(ONE | {"note": "x" * 20_000}, "The body may have 16384 bytes.", id="large"),
    ],
)
def test_a_wrong_body_is_explained(server, zaneta, body, text):
    status, answer = post(server, "tally/add", body, **zaneta)
    assert (status, answer["text"][: len(text)]) == (400, text)


@pytest.mark.parametrize(
    ("parameters", "text"),
    [
        ("", "The parameter times is required."),
        ("lang=pl", "Brakuje parametru times."),
        ("times=-1", "The parameter times must be a whole number."),
        ("times=1e3&lang=xx", "The parameter times must be a whole number."),
        ("times=1&scale=%00", "The parameter scale must be plain text."),
        ("times=1&scale=nan", "The parameter scale has a wrong value."),
    ],
)
def test_a_wrong_parameter_is_explained(server, parameters, text):
    response, answer = get(server, f"look?{parameters}")
    assert (response.status, answer) == (400, {"error": "bad-request", "text": text})
