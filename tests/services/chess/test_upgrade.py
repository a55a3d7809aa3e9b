"""A chess store of release 0.1 opens whole. That release made the key, the token and the hello."""

import shutil

import pytest

from proto.messages import accounts
from proto.messages import chess as m
from proto.messages.base import pack, unpack
from services.chess.service import plan
from services.runtime.migrate import folder_of, migrate
from tests.services.accounts import released
from tests.support import databases
from tests.support.embedded import embedded

SECRET = bytes.fromhex("91b94c42651475d3075d31f3b81029990b61d6b5190f7424198106b8eeae73ab")
TOKEN = "ela~rcvx5a.4002592000.4dad0c153faed7ab10405687ced7dcd30277c7de27067b3cf1ffc8e2ec92bb88"
GAME = "dbp2j4xmxb7vrpfrc54y"
WATCHING_HOST = b"\x81\xc4\x0bchess.Enter\x93\xaaela~rcvx5a\xc3\x91\xb4dbp2j4xmxb7vrpfrc54y"


@pytest.fixture
def store(tmp_path):
    released.write_store(tmp_path, ["ala"])
    (first_format := tmp_path / "first_chess_format").mkdir()
    shutil.copy(folder_of("chess") / "001_chess.sql", first_format)
    db = databases.connect(tmp_path, "chess")
    migrate(db, "chess", first_format)
    db.execute("INSERT INTO guest_issuer VALUES (?)", (SECRET,))
    db.execute("INSERT INTO invitations VALUES (?, 'ala', NULL, 'white', NULL, NULL, 4e9)", (GAME,))
    db.commit()
    yield db
    db.close()


def test_a_guests_token_stays_valid_and_chess_keeps_no_key(tmp_path, store):
    service = embedded(plan, tmp_path)
    assert service.accounts.ask(accounts.SHARD, accounts.ResumeGuest(TOKEN)).name == "ela~rcvx5a"
    assert service.db.rows("SELECT secret FROM guest_issuer") == []


def test_a_connection_still_watches_its_games(tmp_path, store):
    store.execute(
        "INSERT INTO links (shard, peer, boot, received, sealed)"
        " VALUES ('chess', 'gateway/old', 1, 0, 0)"
    )
    store.execute(
        "INSERT INTO connections (shard, conn, gateway, hello)"
        " VALUES ('chess', 7, 'gateway/old', ?)",
        (WATCHING_HOST,),
    )
    store.commit()
    service = embedded(plan, tmp_path)
    ala = service.open(m.SHARD, m.Enter("ala"), lambda _: None)
    service.say(m.SHARD, ala, m.Cancel(GAME))
    service.settle()
    [(items,)] = service.db.rows("SELECT items FROM outbox WHERE peer = 'gateway/old'")
    assert pack(m.Cancelled(GAME, "ala")) in bytes(items)
    [(hello,)] = service.db.rows("SELECT hello FROM connections WHERE conn = 7")
    assert unpack(hello) == m.Enter("ela~rcvx5a", is_host=True)
