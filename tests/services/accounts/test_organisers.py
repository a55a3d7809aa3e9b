"""What organisers do to accounts and groups."""

import pytest

from proto.messages import organisers as asks
from proto.messages.accounts import Identify, Login, Resume
from proto.messages.base import pack
from proto.messages.callers import Caller, Role
from proto.messages.own_account import SendReport
from tests.services.accounts import released
from tests.services.accounts.club import Club
from tests.support.embedded import PASSWORD


def test_only_the_shell_gives_the_role_and_a_claim_of_it_is_not_believed(club):
    admitted = club.ask(Login("trener", PASSWORD))
    assert admitted.is_organiser and club.fed("Trener").role == Role.ORGANISER
    caller = club.ask(Identify(admitted.token), club.trener)
    assert caller.role == Role.ORGANISER
    assert club.refusal(asks.SetRole("ala", "organiser"), caller).code == "forbidden"
    assert club.refusal(asks.SetRole("ala", "king")).code == "bad-request"
    club.ask(asks.SetRole("trener", "player"))
    for claim in (caller, Caller(Role.ORGANISER, "Trener")):
        assert club.refusal(asks.ListAccounts(), claim).code == "forbidden"


@pytest.mark.parametrize(
    "order",
    [
        asks.SetPassword("STRAß", "nowe hasło"),
        asks.ResetPasswords(("ala", "straß")),
        asks.SetBan("straß"),
        asks.Mute("straß", 5),
        asks.DeleteAccount("straß"),
        asks.EditAccount("straß", supervised=True),
        asks.EditGroup("4a", add=("ala", "straß")),
        asks.PermitKick(" STRA\u1e9e"),  # no valid name, but the same one in lower case
        asks.ResolveReport(1),
    ],
    ids=lambda order: type(order).__name__,
)
def test_only_the_shell_acts_on_an_organiser(club, order, caplog):
    club.add("Straß")
    club.ask(asks.SetRole("straß", "organiser"))
    club.ask(SendReport("straß"), club.ala)
    before = club.feed(), club.log()
    assert club.refusal(order, club.trener).code == "forbidden"
    assert (club.feed(), club.log()) == before and caplog.messages == []
    club.ask(order)


def test_a_ban_for_a_time_ends_by_itself_unless_another_replaces_it(club):
    for name in ("ala", "ola"):
        club.order(asks.SetBan(name, minutes=2, reason="spam"))
    club.order(asks.SetBan("ola"))
    assert club.refusal(Login("ala", PASSWORD)).text == "This account is banned for 2 min more."
    assert club.fed("Ala").is_banned and club.fed("Ala").banned_until
    club.service.restart()
    club.service.pass_time(121)
    assert club.ask(Login("ala", PASSWORD)) and not club.fed("Ala").is_banned
    assert club.refusal(Login("ola", PASSWORD)).code == "banned"
    assert club.log()[-3:] == [
        ("Trener", "ban", "Ala", "2 min: spam"),
        ("Trener", "ban", "Ola", "2 min: spam"),
        ("Trener", "ban", "Ola", ""),
    ]


def test_a_mute_is_fed_and_closes_nothing(club):
    club.order(asks.Mute("ala", 10))
    assert club.fed("Ala").muted_until == club.listed()["Ala"].muted_until > 0
    club.order(asks.Mute("ala", 0))
    assert club.fed("Ala").muted_until == club.fed("Ala").revoked == 0
    for minutes in (-1, 10**17):
        assert club.refusal(asks.Mute("ala", minutes)).code == "bad-request"


def test_real_names_reach_no_feed_event_or_log(club):
    club.order(asks.EditAccount("ala", " Alicja ", "Nowak"))
    club.order(asks.EditAccount("ala", surname="Nowak-Kot", supervised=True))
    listed = club.listed()["Ala"]
    assert (listed.first_name, listed.surname, listed.supervised) == ("Alicja", "Nowak-Kot", True)
    assert b"Nowak" not in pack([club.feed(), club.service.events, club.log()])


def test_groups_are_made_renamed_and_deleted(club):
    club.order(asks.EditGroup("Klasa  4a", add=("ala", "ola")))
    club.order(asks.EditGroup("Szachy"))
    [group] = club.fed("Ala").groups
    club.order(asks.EditGroup("klasa 4A", remove=("ola",), rename="5a"))
    assert club.order(asks.ListGroups()).groups == (asks.Group("5a", 1), asks.Group("Szachy", 0))
    assert (club.fed("Ala").groups, club.fed("Ola").groups) == ((group,), ())
    refused = {
        "name-taken": asks.EditGroup("5a", rename="szachy"),
        "unknown-group": asks.EditGroup("4a", remove=("ala",)),
        "unknown-player": asks.EditGroup("6a", add=("ala", "nikt")),
        "bad-request": asks.EditGroup(" "),
    }
    assert [club.refusal(order).code for order in refused.values()] == list(refused)
    club.order(asks.NewCode("5a"))
    before = club.fed("Ala").revision
    club.order(asks.DeleteGroup("5a"))
    assert club.fed("Ala").groups == club.order(asks.ListCodes()).codes == ()
    assert club.fed("Ala").revision > before


def test_a_groups_reset_spares_its_organiser_and_stores_no_password(club):
    club.ask(asks.EditGroup("4a", add=("ala", "ola", "trener")))
    cards = club.order(asks.ResetPasswords(("ola",), "4a")).cards
    assert [club.ask(Login(card.name, card.password)).name for card in cards] == ["Ola", "Ala"]
    assert club.ask(Login("trener", PASSWORD))
    stored = pack([club.service.db.rows(f"SELECT * FROM {t}") for t in ("orders", "action_log")])
    assert cards[0].password.encode() not in stored


def test_the_accounts_of_the_first_release_become_plain_players(tmp_path):
    released.write_store(tmp_path, ["Żaneta"])
    club = Club(tmp_path)
    assert club.listed()["Żaneta"] == asks.Listed("Żaneta", 0, False)
    club.order(asks.EditGroup("4a", add=("żaneta",)))
    assert club.ask(Resume(released.TOKEN)).name == "Żaneta" and club.fed("Żaneta").groups
