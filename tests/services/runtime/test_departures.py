from proto.messages.delivery import Heartbeat
from services.runtime.departures import Departures

OLD, NEW, FAR = "gateway/gateway.1@a", "gateway/gateway.1@a#1", "gateway/gateway.1@b"


def test_only_a_newer_namesake_can_say_that_a_gateway_has_ended():
    departures = Departures()
    departures.note(Heartbeat(OLD, 1, ()))
    departures.note(Heartbeat(NEW, 2, (OLD,)))
    assert not departures.includes(OLD, 1)
    departures.note(Heartbeat(NEW, 2, ()))
    departures.note(Heartbeat(NEW, 2, (OLD,)))  # it was delayed
    assert departures.includes(OLD, 1)
    still_running = [(NEW, 2), (FAR, 1), (OLD, 3)]  # the last has taken the free slot
    assert [one for one in still_running if departures.includes(*one)] == []
