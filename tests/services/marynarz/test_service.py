"""The rules at their corners, on the real worker and store, with no sockets."""

from random import Random

import pytest

from proto.errors import Refusal
from proto.messages import marynarz as bus
from proto.messages.delivery import Closed, Refused
from proto.wire.marynarz import counted_out
from services.marynarz.service import plan
from tests.support.embedded import embedded


class Client:
    def __init__(self, service, login, *, practice=False):
        self.service, self.heard = service, []
        self.conn = service.open(bus.SHARD, bus.Join(login, practice), self.heard.append)
        service.settle()

    def says(self, *messages):
        for message in messages:
            self.service.say(bus.SHARD, self.conn, message)
        self.service.settle()

    def leaves(self):
        self.says(bus.Left())

    def is_cut_off(self):
        self.service.close(bus.SHARD, self.conn)
        self.service.settle()

    def last(self, kind):
        return next((one for one in reversed(self.heard) if isinstance(one, kind)), None)


@pytest.fixture
def service(tmp_path):
    return embedded(plan, tmp_path, marynarz_loss_limit=2, marynarz_keep_games=3)


def table(service, logins="abc"):
    return [Client(service, login) for login in logins]


def play(guests, *numbers):
    for guest, number in zip(guests, numbers, strict=True):
        guest.says(bus.Answer(number))


def walk_over(service, logins):
    first, second, third = table(service, logins)
    third.leaves()
    second.leaves()
    first.says(bus.Answer(1))


@pytest.mark.parametrize(
    ("seats", "starter", "total", "loser"),
    [([0, 1, 2], 0, 3, 0), ([0, 1, 2], 2, 14, 1), ([0, 2], 1, 2, 2), ([0, 1], 2, 3, 1)],
)
def test_the_count(seats, starter, total, loser):
    assert counted_out(seats, starter, total) == loser


def test_the_round_finishes_without_the_number_of_one_who_left(service):
    a, b, c = table(service)
    a.says(bus.Answer(9))
    a.leaves()
    play([b, c], 1, 2)
    assert c.last(bus.Played) == bus.Played(((1, 1), (2, 2)), ((1, 0), (2, 1)))
    assert c.last(bus.Asked).starter == 1


def test_one_who_is_late_is_closed_in_silence_while_two_play_on(service):
    a, b, c = table(service)
    b.says(bus.Expired(1), bus.Answer(5))
    play([a, c], 1, 1)
    assert b.heard[-2:] == [bus.Asked(1, 0, 3), Closed()]
    assert a.heard[-2:] == [bus.Played(((0, 1), (2, 1)), ((0, 1), (2, 0))), bus.Asked(2, 2, 3)]


def test_when_all_are_late_fewer_losses_come_first_and_then_the_lower_id(service):
    guests = table(service)
    play(guests, 1, 1, 1)
    for guest in reversed(guests):
        guest.says(bus.Expired(2))
    for guest in guests:
        assert guest.heard[-3:] == [bus.Asked(2, 1, 3), bus.Ended(("b", "c", "a")), Closed()]


def test_an_outdated_deadline_is_ignored(service):
    a, b, c = table(service)
    a.says(bus.Answer(1), bus.Expired(1))
    play([b, c], 1, 1)
    a.says(bus.Expired(1))
    play([a, b, c], 1, 1, 1)
    assert (a.last(bus.Asked).round, a.last(Refused)) == (3, None)


def test_the_last_one_left_has_won_even_without_answering(service):
    a, b, c = table(service)
    a.leaves()
    b.leaves()
    c.says(bus.Expired(1))
    assert c.heard[-2:] == [bus.Ended(("c", "b", "a")), Closed()]


def test_one_who_is_out_keeps_the_place_on_disconnecting(service):
    a, b, c = table(service)
    c.leaves()
    play([a, b], 1, 1)
    play([a, b], 1, 2)
    assert b.last(bus.Ended) == bus.Ended(("b", "a", "c"))
    a, b, c = table(service)
    play([a, b, c], 1, 1, 1)
    play([a, b, c], 1, 2, 2)
    b.leaves()
    a.leaves()
    c.says(bus.Answer(1))
    assert c.last(bus.Ended) == bus.Ended(("c", "b", "a"))


def test_a_live_game_shows_no_number_of_the_open_round(service):
    guests = table(service)
    play(guests, 1, 2, 3)
    before = service.ask(bus.SHARD, bus.GetReplay(1)), service.ask(bus.SHARD, bus.GetTables())
    guests[0].says(bus.Answer(7))
    after = service.ask(bus.SHARD, bus.GetReplay(1)), service.ask(bus.SHARD, bus.GetTables())
    assert before == after
    assert after[0].rounds == (bus.Round(0, (1, 2, 3), 0),)


def test_bots_finish_a_practice_game_that_seats_no_stranger_and_does_not_count(service):
    stranger, ala = Client(service, "stranger"), Client(service, "ala", practice=True)
    service.restart()
    ala.says(bus.Answer(4))
    assert [seat for seat, _ in ala.last(bus.Played).numbers] == [0, 1, 2]
    ala.says(bus.Expired(2))
    (game,) = service.ask(bus.SHARD, bus.GetGames()).games
    assert game.practice
    assert {player.left for player in game.players} == {"timeout", "losses", None}
    assert stranger.last(bus.Seated) is None
    assert service.ask(bus.SHARD, bus.GetLeaderboard()).leaders == ()


def test_a_game_that_the_server_interrupts_has_no_winner(service):
    a, b, c = table(service)
    a.is_cut_off()
    service.restart()
    b.leaves()
    c.says(bus.Answer(1))
    (game,) = service.ask(bus.SHARD, bus.GetGames()).games
    assert (game.interrupted, {player.place for player in game.players}) == (True, {None})
    assert service.ask(bus.SHARD, bus.GetLeaderboard()).leaders == ()


def test_a_game_that_was_decided_before_the_interruption_counts(service):
    a, b, c = table(service)
    a.leaves()
    b.leaves()
    c.is_cut_off()
    assert service.ask(bus.SHARD, bus.GetLeaderboard()).leaders[0] == bus.Leader("c", 1, 1)


def test_old_games_and_their_logins_are_forgotten(service):
    for logins in ("xyz", "abc", "abc", "bac"):
        walk_over(service, logins)
    service.restart()
    assert [game.id for game in service.ask(bus.SHARD, bus.GetGames(2, before=4)).games] == [3, 2]
    assert service.ask(bus.SHARD, bus.GetLeaderboard()).leaders == (
        bus.Leader("a", 3, 2),
        bus.Leader("b", 3, 1),
        bus.Leader("c", 3, 0),
    )
    with pytest.raises(Refusal, match="no game 1"):
        service.ask(bus.SHARD, bus.GetReplay(1))


def test_a_restart_keeps_the_count_of_errors(service):
    guest = Client(service, "a")
    guest.says(*[bus.BadLine()] * 100)
    service.restart()
    assert guest.last(Closed) is None
    guest.says(bus.BadLine())
    assert guest.last(Closed)


@pytest.mark.parametrize("seed", range(3))
def test_a_restart_after_every_step_changes_nothing_that_is_heard(tmp_path, seed):
    def history(name, restart):
        (tmp_path / name).mkdir()
        service, random, guests = embedded(plan, tmp_path / name), Random(seed), []
        for step in range(300):
            here = [guest for guest in guests if not guest.last(Closed)]
            guest, chance = random.choice(here or [None]), random.random()
            if len(here) < 5:
                guests.append(Client(service, f"p{step}"))
            elif chance < 0.03:
                guest.leaves()
            elif chance < 0.07 and guest.last(bus.Asked):
                guest.says(bus.Expired(guest.last(bus.Asked).round))
            else:
                guest.says(bus.Answer(random.randint(1, 10)))
            if restart:
                service.restart()
        return [guest.heard for guest in guests]

    calm = history("calm", restart=False)
    assert any(isinstance(message, bus.Ended) for heard in calm for message in heard)
    assert history("restarted", restart=True) == calm
