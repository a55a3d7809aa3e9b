"""What players do for themselves: passwords, blocks, reports, deletion and registering."""

import pytest

from proto.messages.account_feed import ReadChanges
from proto.messages.accounts import (
    Identify,
    Login,
    NewGuest,
    Register,
    Resume,
    ResumeGuest,
)
from proto.messages.organisers import (
    EditAccount,
    EditGroup,
    ListCodes,
    ListReports,
    NewCode,
    ResolveReport,
    RevokeCode,
)
from proto.messages.own_account import (
    MOST_BLOCKS,
    Block,
    Blocks,
    ChangeBlocks,
    ChangePassword,
    DeleteOwnAccount,
    GetProfile,
    SendReport,
    Unblock,
)
from services.accounts.own_account import GUESSES_COUNT_FOR, MOST_GUESSES
from services.accounts.reports import OPEN_PER_PLAYER
from tests.services.accounts.club import ANYONE, Club
from tests.support.embedded import PASSWORD


def test_a_new_password_ends_the_old_logins_and_gives_a_new_one(club):
    old = club.ask(Login("ala", PASSWORD))
    assert club.refusal(ChangePassword("nie to hasło", "nowe hasło"), club.ala).code == "bad-login"
    assert club.refusal(ChangePassword(PASSWORD, "kot"), club.ala).code == "bad-password"
    new = club.ask(ChangePassword(PASSWORD, "nowe hasło"), club.ala)
    assert old.revision < club.fed("Ala").revoked <= new.revision
    assert club.refusal(Resume(old.token)).code == club.refusal(Login("ala", PASSWORD)).code
    assert club.ask(Resume(new.token)).name == club.ask(Login("ala", "nowe hasło")).name == "Ala"
    assert club.ask(ChangePassword(PASSWORD, "nowe hasło"), club.ala).name == "Ala"  # a repeat


def test_a_token_is_no_way_to_guess_the_password(club):
    codes = [club.refusal(DeleteOwnAccount(f"{n}"), club.ala).code for n in range(MOST_GUESSES + 1)]
    assert codes == ["bad-login"] * MOST_GUESSES + ["too-many-attempts"]
    change = ChangePassword(PASSWORD, "nowe hasło")
    assert club.refusal(change, club.ala).code == "too-many-attempts"
    assert club.ask(Login("ala", PASSWORD)) and club.ask(change, club.ola)
    club.service.pass_time(GUESSES_COUNT_FOR + 1)
    assert club.ask(change, club.ala)


def test_one_list_holds_accounts_guests_and_addresses(club):
    given = Block(("OLA", "Zosia~abc234"), ("Trener@LocalHost", "Spam.example", "x@y.example/R"))
    expected = Blocks(("ola", "trener", "zosia~abc234"), ("spam.example", "x@y.example/R"))
    assert club.ask(given, club.ala) == club.ask(given, club.ala) == expected
    fed = club.fed("Ala")
    assert Blocks(fed.blocked_names, fed.blocked_addresses) == expected and not fed.revoked
    left = club.ask(Unblock(("Trener", "nikt"), ("ola@localhost", "spam.example")), club.ala)
    assert left == Blocks(("zosia~abc234",), ("x@y.example/R",))
    assert club.ask(Unblock(everyone=True), club.ala) == Blocks((), ())


@pytest.mark.parametrize(
    ("order", "code"),
    [
        (Block(("ola", "nikt")), "unknown-player"),
        (Block(("ola", "~")), "unknown-player"),
        (Block(("ola", "ALA")), "bad-request"),
        (Block(("ola",), ("a b@c",)), "jid-malformed"),
        (Block(("ola",), ("a" * 300,)), "too-large"),
        (Block(("ola",), tuple(f"d{n}" for n in range(MOST_BLOCKS))), "too-many-blocks"),
    ],
)
def test_a_bad_block_changes_nothing(club, order, code):
    assert club.refusal(order, club.ala).code == code
    assert club.ask(GetProfile(), club.ala).blocks == Blocks((), ())


def test_a_full_list_is_refused_and_full_lists_make_short_pages(club):
    full = Block(addresses=tuple(f"d{n}.example" for n in range(MOST_BLOCKS)))
    for number in range(11):
        club.ask(full, caller := club.add(f"gracz{number}"))
    assert club.refusal(Block(("ola",)), caller).code == "too-many-blocks"
    assert not club.ask(ReadChanges(0)).is_last
    assert [len(each.blocked_addresses) for each in club.feed()] == [0] * 3 + [MOST_BLOCKS] * 11


def test_a_shard_blocks_for_its_player(club, caplog):
    for names in (("nikt",), ("ola",)):
        club.service.post("chat", "accounts", ChangeBlocks(club.ala.account, Block(names)))
    assert club.fed("Ala").blocked_names == ("ola",) and caplog.messages == []


def test_a_later_owner_of_a_deleted_name_inherits_nothing(club):
    token = club.ask(Login("ala", PASSWORD)).token
    club.order(EditAccount("ala", "Alicja", "Nowak", supervised=True))
    club.order(EditGroup("4a", add=("ala",)))
    for one, other in ((club.ala, club.ola), (club.ola, club.ala)):
        club.ask(Block((other.name,)), one)
        club.ask(SendReport(other.name), one)
    club.ask(DeleteOwnAccount(PASSWORD), club.ala)
    heir = club.add("Ala")
    first, second = (each for each in club.feed() if each.name == "Ala")
    assert first.is_deleted and first.revoked and not second.is_deleted
    profile = club.ask(GetProfile(), heir)
    assert (profile.surname, profile.groups, profile.supervised) == ("", (), False)
    assert profile.blocks.names == club.fed("Ola").blocked_names == ()
    assert club.refusal(Resume(token)).code == "bad-login"
    assert club.refusal(GetProfile(), club.ala).code == "forbidden"
    reports = club.ask(ListReports()).reports
    assert [(r.reporter, r.name, r.is_deleted) for r in reports] == [
        ("Ola", "Ala", True),
        ("", "Ola", False),
    ]


def test_reports_are_bounded_until_they_are_resolved(club):
    guest = club.guest().caller("192.0.2.1")
    sent = SendReport("ola@localhost", "przezywa\n\x1bmnie", "<b>gapa</b>", "chess")
    for _ in range(OPEN_PER_PLAYER):
        club.ask(sent, guest)
    assert club.refusal(sent, guest).code == "too-many-reports"
    assert club.refusal(SendReport(" "), club.ala).code == "bad-request"
    club.order(ResolveReport(1, "rozmowa"))
    assert club.refusal(ResolveReport(1)).code == "unknown-report"
    [done] = club.order(ListReports(resolved=True)).reports
    assert (done.name, done.reason, done.quote) == ("Ola", "przezywa mnie", "<b>gapa</b>")
    assert (done.reporter, done.resolved_by, done.note) == (guest.name, "Trener", "rozmowa")
    assert [each.id for each in club.order(ListReports(before=4)).reports] == [3, 2]
    club.ask(sent, guest)


def test_a_guest_becomes_one_account_and_stays_blocked(club):
    guest = club.guest()
    club.ask(Block((guest.name,)), club.ala)
    club.ask(Register("Falszerz", PASSWORD, guest_token=guest.token[:-1] + "x"), ANYONE)
    for name in ("Zosia", "Zosia2"):
        club.ask(Register(name, PASSWORD, guest_token=guest.token), ANYONE)
    became = [club.fed(name).former_guest for name in ("Falszerz", "Zosia", "Zosia2")]
    assert became == ["", guest.name, ""]
    assert club.fed("Ala").blocked_names == ("zosia",)
    assert club.refusal(ResumeGuest(guest.token)).code == "bad-login"


@pytest.mark.parametrize("name", ["   ", "\t\u00a0"])
def test_a_name_of_only_spaces_is_refused(club, name):
    for request in (Register(name, PASSWORD), NewGuest(name)):
        assert club.refusal(request, ANYONE).code == "bad-name"


def test_a_code_admits_so_many_for_so_long_on_its_terms(tmp_path):
    club = Club(tmp_path, registration="code")

    def refuses(code):
        return club.refusal(Register("Obcy", PASSWORD, code), ANYONE).code == "registration-closed"

    once, brief, revoked = (
        club.order(each).code
        for each in (NewCode("4a", True, uses=1), NewCode(minutes=1), NewCode())
    )
    assert club.refusal(Register("Ala", PASSWORD, once), ANYONE).code == "name-taken"
    club.ask(Register("Ela", PASSWORD, once.lower().replace("-", " ")), ANYONE)
    assert club.listed("4A")["Ela"].supervised and club.fed("Ela").groups
    club.order(RevokeCode(revoked))
    assert [each.code for each in club.order(ListCodes()).codes] == [brief]
    club.service.pass_time(61)
    assert all(map(refuses, ("", "-", "AAAA-AAAA", once, brief, revoked)))


def test_a_closed_server_takes_no_code_and_no_guest_of_earlier_days(club, tmp_path):
    token = club.guest().token
    club.start(tmp_path, registration="closed", guests=0)
    order = Register("Ela", PASSWORD, club.ask(NewCode()).code)
    assert club.refusal(order, ANYONE).code == "registration-closed"
    for request in (NewGuest("Zosia"), ResumeGuest(token), Identify(token)):
        assert club.refusal(request, ANYONE).code == "guests-closed"
    club.add("Ela")
