import pytest

from proto.messages.accounts import (
    SHARD,
    AdoptGuestSecret,
    Login,
    NewGuest,
    Register,
    Resume,
    ResumeGuest,
)
from proto.messages.callers import Caller, Role
from proto.messages.organisers import SetPassword
from services.accounts.rules import guests, tokens
from services.accounts.service import plan
from tests.services.accounts import released
from tests.services.accounts.test_accounts import refusal
from tests.support import databases
from tests.support.embedded import embedded


@pytest.fixture
def upgraded(tmp_path):
    released.write_store(tmp_path, ["Żaneta", "ala"])
    return embedded(plan, tmp_path)


def test_accounts_of_the_release_get_ids_and_keep_their_tokens_until_revoked(upgraded):
    admitted = upgraded.ask(SHARD, Resume(released.TOKEN))
    assert admitted.caller("10.0.0.1") == Caller(Role.ACCOUNT, "Żaneta", 1, "10.0.0.1")
    assert upgraded.ask(SHARD, Resume(admitted.token)).account == 1
    assert upgraded.ask(SHARD, Login("ala", "tajne hasło")).account == 2
    upgraded.ask(SHARD, SetPassword("żaneta", "nowe hasło"))
    assert refusal(upgraded, Resume(released.TOKEN)) == "bad-login"


def test_no_token_opens_a_later_owner_of_the_name(upgraded, tmp_path):
    owners, issued = [], [released.TOKEN]
    db = databases.connect(tmp_path, "accounts")
    for _ in range(2):
        admitted = upgraded.ask(SHARD, Login("żaneta", "tajne hasło"))
        owners.append(admitted.account)
        issued.append(admitted.token)
        for table in ("accounts", "names"):
            db.execute(f"DELETE FROM {table} WHERE key = ?", ("żaneta",))
        db.commit()
        upgraded.ask(SHARD, Register("Żaneta", "tajne hasło"))
        assert {refusal(upgraded, Resume(token)) for token in issued} == {"bad-login"}
    db.close()
    assert owners[0] < owners[1] < upgraded.ask(SHARD, Login("żaneta", "tajne hasło")).account


def test_a_guest_comes_back_with_a_token_that_opens_no_account(tmp_path):
    accounts = embedded(plan, tmp_path)
    guest = accounts.ask(SHARD, NewGuest(" Ola "))
    assert guest.name[:-6] == "Ola~"
    assert guest.caller() == Caller(Role.GUEST, guest.name)
    accounts.restart()
    assert accounts.ask(SHARD, ResumeGuest(guest.token)).name == guest.name
    assert refusal(accounts, Resume(guest.token)) == "bad-login"
    assert refusal(accounts, NewGuest("a~b")) == "bad-name"
    unsigned = guests.issue(b"", guest.name, 4e9)
    for wrong in ("~", guest.token.replace("Ola", "Ala"), released.GUEST_TOKEN, unsigned):
        assert refusal(accounts, ResumeGuest(wrong)) == "bad-login"


def test_a_guests_token_expires():
    token = guests.issue(b"key", "ola~234567", now=1000)
    assert guests.is_current(token, 1000 + tokens.LIFETIME)
    assert not guests.is_current(token, 1001 + tokens.LIFETIME)


def test_a_guest_of_the_release_is_not_turned_away_before_chess_hands_over_its_key(upgraded):
    assert refusal(upgraded, ResumeGuest(released.GUEST_TOKEN)) == "unavailable"
    assert upgraded.ask(SHARD, ResumeGuest(upgraded.ask(SHARD, NewGuest("ola")).token)).is_guest
    upgraded.post("chess", SHARD, AdoptGuestSecret(released.GUEST_SECRET))
    upgraded.post("chess", SHARD, AdoptGuestSecret(b"a later one"))
    upgraded.restart()
    assert upgraded.ask(SHARD, ResumeGuest(released.GUEST_TOKEN)).name == "Gość~x2y3z4"
    assert refusal(upgraded, ResumeGuest(released.GUEST_TOKEN.replace("x2", "x3"))) == "bad-login"
