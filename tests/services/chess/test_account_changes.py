"""Blocks, mutes, supervision, a guest's registration and deletion, as the feed brings them."""

import time
from dataclasses import replace

import chess
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from proto.errors import Refusal
from proto.messages import accounts
from proto.messages import chess as m
from proto.messages.account_feed import Account, Changes
from proto.messages.accounts import is_account
from proto.messages.callers import Caller, Role
from proto.messages.public import view
from services.chess.service import plan
from tests.support.chess import signature
from tests.support.embedded import embedded

GUEST = "ela~x7w2mq"
ANYONE = Caller(Role.ANYONE)


class Club:
    """The chess service, with the test in the place of accounts."""

    def __init__(self, folder):
        self.service = embedded(plan, folder, accounts=None)
        self.accounts, self._revision = {}, 0

    def change(self, name, is_fed=True, **state):
        """Makes the account if there is none. Returns the feed's item."""
        self._revision += 1
        known = self.accounts.pop(name, None) or Account(self._revision, name, 0)
        account = replace(known, revision=self._revision, **state)
        if not account.is_deleted:
            self.accounts[name] = account
        if is_fed:
            self.feed(account)
        return account

    def feed(self, *items):
        self.service.post(accounts.SHARD, m.SHARD, Changes(0, items, is_last=True))
        self.service.pass_time(0.2)

    def enters(self, name, **state):
        if is_account(name) and (state or name not in self.accounts):
            self.change(name, **state)
        return Player(self.service, name, self.accounts[name].id if is_account(name) else 0)

    def ask(self, request, who=ANYONE):
        return self.service.ask(m.SHARD, request, getattr(who, "caller", who))

    def refusal(self, request, who=ANYONE):
        with pytest.raises(Refusal) as refused:
            self.ask(request, who)
        return refused.value.code, refused.value.text


class Player:
    def __init__(self, service, name, account):
        self.service, self.name, self._heard = service, name, []
        self.caller = Caller(Role.ACCOUNT if account else Role.GUEST, name, account)
        self.conn = service.open(m.SHARD, m.Enter(name, account=account), self._heard.append)
        service.settle()

    def news(self):
        heard, self._heard[:] = list(self._heard), []
        return heard

    def asks(self, request):
        self.news()
        self.service.say(m.SHARD, self.conn, request)
        self.service.settle()
        return self.news()[-1]

    def plays(self, other, *moves, **terms):
        """As White. Returns the game's id."""
        game = self.asks(m.Invite(other.name, "white", **terms)).game
        other.asks(m.Accept(game))
        for ply, move in enumerate(moves):
            assert type((other if ply % 2 else self).asks(m.Move(game, move))) is m.Moved
        self.news(), other.news()
        return game


@pytest.fixture
def club(tmp_path):
    return Club(tmp_path)


def pupil(group=1):
    return {"is_supervised": True, "groups": (group,)}


def muted():
    return {"muted_until": time.time() + 60}


# Invitations.


@pytest.mark.parametrize(
    "inviter, invited, by_name, link_taken, link_made",
    [
        ({}, {"blocked_names": ("ala",)}, "forbidden", "blocked", None),
        ({"blocked_names": ("ola",)}, {}, "blocked", "forbidden", None),
        (muted, {}, "muted", None, "muted"),
        ({}, pupil(), "unknown-player", "forbidden", None),
        (pupil(), {}, "forbidden", "unknown-game", None),
        (pupil(1), pupil(2), "unknown-player", "unknown-game", None),
    ],
)
def test_what_stops_an_invitation(club, inviter, invited, by_name, link_taken, link_made):
    ala = club.enters("ala", **(inviter() if callable(inviter) else inviter))
    ola = club.enters("ola", **invited)
    assert ala.asks(m.Invite("ola")).code == by_name
    assert ola.news() == []
    link = ala.asks(m.Invite())
    assert (
        (link.code == link_made) if link_made else ola.asks(m.Accept(link.game)).code == link_taken
    )


def test_classmates_and_organisers_play_with_a_pupil(club):
    ala, ola = club.enters("ala", **pupil()), club.enters("ola", **pupil())
    trener = club.enters("trener", role=Role.ORGANISER)
    for white, black in [(ala, ola), (ala, trener), (trener, ola)]:
        white.plays(black, "e4", "e5")


@pytest.mark.parametrize(
    "name, state, ending, sender",
    [
        ("ola", lambda: {"blocked_names": ("ala",)}, m.Declined, "ola"),
        ("ala", lambda: {"blocked_names": ("ola",)}, m.Cancelled, "ala"),
        ("ala", muted, m.Cancelled, "ala"),
        ("ala", pupil, m.Cancelled, "ala"),
        ("ola", pupil, m.Cancelled, "ala"),
    ],
)
def test_a_standing_invitation_ends(club, name, state, ending, sender):
    ala, ola = club.enters("ala"), club.enters("ola")
    game = ala.asks(m.Invite("ola")).game
    ola.news()
    club.change(name, **state())
    assert ala.news() == ola.news() == [ending(game, sender)]
    assert ola.asks(m.Accept(game)).code == "unknown-game"


def test_a_mute_stops_an_earlier_link_until_it_passes_and_spares_a_game(club):
    ala, ola = club.enters("ala"), club.enters("ola")
    game, link = ala.plays(ola), ala.asks(m.Invite()).game
    club.change("ala", muted_until=time.time() + 5)
    assert ola.asks(m.Accept(link)).code == "forbidden"
    assert ala.asks(m.Move(game, "e4")).text == "e2-e4"
    club.service.pass_time(6)
    assert ola.asks(m.Accept(link)).id == link


# Supervision.


def test_a_pupil_and_her_games_are_absent_for_outsiders(club):
    ala, ola = club.enters("Ala", **pupil()), club.enters("ola", groups=(1,))
    game = ala.plays(ola, "e4")
    insiders = ala, ola, club.enters("iza", **pupil()), club.enters("trener", role=Role.ORGANISER)
    outsiders = club.enters("obcy"), club.enters(GUEST), club.enters("ula", **pupil(2))
    club.service.restart()
    for who in (*insiders, Caller()):
        assert m.Player("Ala") in club.ask(m.Who(), who).players
        for listing in (m.Live(), m.Games("ala"), m.Games("ola")):
            assert [each.id for each in club.ask(listing, who).games] == [game]
        assert club.ask(m.History(game), who).text == "e2-e4"
    for who in (*outsiders, ANYONE):
        online = club.ask(m.Who(), who)
        assert online.count == len(online.players)
        assert {"Ala", "iza"}.isdisjoint(each.name for each in online.players)
        assert club.ask(m.Live(), who).games == club.ask(m.Games("ola"), who).games == ()
        assert club.refusal(m.Games("ala"), who)[0] == "unknown-player"
        assert club.refusal(m.History(game), who) == club.refusal(m.History("none"), who)
    for who in outsiders:
        for request in (m.Watch(game), m.Legal(game), m.History(game, "pgn")):
            assert who.asks(request).code == "unknown-game"
        assert who.asks(m.PrivateMessage("ala", "")).code == "unknown-player"


def test_hidden_games_leave_no_gaps_in_a_list(club):
    trener = club.enters("trener", role=Role.ORGANISER)
    ala, ola, shown = club.enters("ala", **pupil()), club.enters("ola"), []
    for number in range(20):
        white, black = (trener, ala if number % 5 else ola)[:: 1 if number % 2 else -1]
        game = white.plays(black)
        shown += [] if number % 5 else [game]
    for listing in (m.Live(limit=3), m.Games("trener", limit=3)):
        first = club.ask(listing)
        second = club.ask(replace(listing, before=first.next))
        assert [each.id for each in first.games + second.games] == shown[::-1]
        assert second.next is None


@pytest.mark.parametrize("leaver", ["ala", "iza"])
def test_a_watcher_stops_hearing_when_the_groups_change(club, leaver):
    ala, ola = club.enters("ala", **pupil()), club.enters("ola", groups=(1, 2))
    iza = club.enters("iza", groups=(1,))
    game = ala.plays(ola)
    assert iza.asks(m.Watch(game)).id == game
    club.change(leaver, groups=(2,))
    assert [(each.code, each.game) for each in iza.news()] == [("unknown-game", game)]
    assert club.ask(m.Live(), iza).games == ()
    club.service.restart()
    ala.asks(m.Move(game, "e4"))
    assert iza.news() == []
    club.change(leaver, groups=(1,))
    assert iza.asks(m.Watch(game)).text == "e2-e4"


def test_a_links_watcher_does_not_learn_of_the_pupil_who_takes_it(club):
    ala, ola = club.enters("ala", **pupil()), club.enters("ola", groups=(1,))
    link, guest = ola.asks(m.Invite()).game, club.enters(GUEST)
    guest.asks(m.Watch(link))
    ala.asks(m.Accept(link))
    assert [each.code for each in guest.news()] == ["unknown-game"]


def test_a_pupil_is_not_listed_before_the_feed_says_who_she_is(club):
    item = club.change("ala", is_fed=False, **pupil())
    ala = club.enters("ala")
    assert club.ask(m.Who()).count == 0
    club.feed(item)
    assert (club.ask(m.Who()).count, club.ask(m.Who(), ala).count) == (0, 1)


# A guest registers.


def test_a_guest_keeps_her_games_clock_offer_and_invitations(club):
    guest, ola = club.enters(GUEST), club.enters("ola")
    finished = guest.plays(ola)
    ola.asks(m.Resign(finished))
    game = guest.plays(ola, "e4", "e5", clock="60")
    guest.asks(m.Draw(game))
    sent, received = guest.asks(m.Invite("ola")), ola.asks(m.Invite(GUEST))
    club.service.pass_time(10)

    ela = club.enters("Ela", former_guest=GUEST)
    *invitations, state = ela.news()
    assert invitations == [replace(received, to="Ela"), replace(sent, sender="Ela")]
    assert (state.white, state.position.draw, state.position.running) == ("Ela", "Ela", "white")
    assert state.position.white_ms == pytest.approx(50_000, abs=500)
    assert [getattr(each, "white", each) for each in ola.news()] == [*invitations, "Ela"]
    assert [each.id for each in club.ask(m.Games("ela")).games] == [game, finished]
    assert guest.asks(m.Move(game, "d4")).code == "not-your-game"
    assert ela.asks(m.Move(game, "d4")).sender == "Ela"
    club.service.restart()
    assert ola.asks(m.Move(game, "d5", to=GUEST)).to == "Ela"


def test_what_the_guest_plays_afterwards_stays_the_guests(club):
    guest, ela = club.enters(GUEST), club.enters("ela", former_guest=GUEST)
    game = guest.plays(ela)
    club.change("ela", groups=(1,))
    assert club.ask(m.History(game)).white == GUEST


def test_a_stranger_is_not_told_the_name_of_a_guest_who_became_a_pupil(club):
    guest, obcy = club.enters(GUEST), club.enters("obcy")
    link, game = guest.asks(m.Invite()).game, guest.asks(m.Invite("obcy")).game
    obcy.asks(m.Watch(link))
    club.change("Kowalska", former_guest=GUEST, **pupil())
    assert obcy.news() == [m.Cancelled(game, GUEST)]


# Deletion.


def signed_game(white, black):
    game, board = white.plays(black), chess.Board()
    for ply, (player, uci) in enumerate([(white, "e2e4"), (black, "e7e5")], 1):
        signed = signature(Ed25519PrivateKey.generate(), game, ply, board.fen(), uci)
        player.asks(m.Move(game, uci, **signed))
        board.push_uci(uci)
    return game


@pytest.mark.parametrize("is_late", [False, True], ids=["at once", "after an outage"])
def test_the_next_owner_of_a_name_inherits_nothing(club, is_late):
    ala, ola = club.enters("ala"), club.enters("ola")
    finished, playing = signed_game(ola, ala), signed_game(ala, ola)
    ola.asks(m.Resign(finished))
    sent, received = ala.asks(m.Invite("ola")).game, ola.asks(m.Invite("ala")).game
    ala.news()

    items = club.change("ala", not is_late, is_deleted=True), club.change("ala", not is_late)
    heir = club.enters("ala")
    if is_late:  # the login has overtaken the feed
        club.service.restart()
        club.feed(*items)
    assert heir.news() == []
    assert club.ask(m.Games(), heir).games == ()
    assert heir.asks(m.Move(playing, "d4")).code == "not-your-game"
    assert heir.asks(m.PrivateMessage("ola", "")) == m.Addressee("ola", is_opponent=False)

    *invitations, state, end = ola.news()
    assert invitations == [m.Declined(received, "ala"), m.Cancelled(sent, "ala")]
    assert (state.white, end.result, end.reason) == (m.DELETED, "0-1", "resignation")
    kept = club.ask(m.Games(), ola).games
    assert [(each.white, each.black) for each in kept] == [(m.DELETED, "ola"), ("ola", m.DELETED)]
    for game, signed in [(finished, [True, False]), (playing, [False, True])]:
        assert [bool(ply.key) for ply in club.ask(m.History(game, "plies")).plies] == signed
    assert club.refusal(m.Games(m.DELETED))[0] == "unknown-player"

    ola.asks(m.Invite("ala"))
    assert (len(heir.news()), ala.news()) == (1, [])


def test_many_games_are_cleared_and_one_that_nobody_keeps_is_deleted(club):
    ala, ola = club.enters("ala"), club.enters("ola")
    for _ in range(60):
        ala.plays(ola, "e4")
    club.change("ala", is_deleted=True)
    assert sum(type(each) is m.Ended for each in ola.news()) == 60
    club.change("ola", is_deleted=True)
    for table in ("games", "moves", "erasures"):
        assert club.service.db.rows(f"SELECT COUNT(*) FROM {table}") == [(0,)]


# One's own data.


def test_the_download_has_every_game_and_invitation(club):
    ala, ola = club.enters("ala"), club.enters("ola")
    games = [ala.plays(ola) for _ in range(51)] + [signed_game(ola, ala)]
    ola.plays(club.enters(GUEST))
    invitation = ola.asks(m.Invite("ala"))
    parts, page = {}, None
    while page is None or page.next:
        page = club.ask(m.ExportChess(page.next if page else ""), ala)
        parts.setdefault(page.section, []).extend(view(page.entries))
    assert parts["invitations"] == [view(invitation)]
    assert [each["id"] for each in parts["games"]] == games[::-1]
    own_key = club.ask(m.History(games[-1], "plies")).plies[1].key
    assert (parts["games"][0]["moves"], parts["games"][0]["keys"]) == ("e2-e4 e7-e5", [own_key])
    assert club.refusal(m.ExportChess())[0] == "login-required"
