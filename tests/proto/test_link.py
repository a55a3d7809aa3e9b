from proto.messages.delivery import Done, Refused
from proto.transport.link import BATCH_BYTES, RESEND_AFTER, RESEND_TO_ABSENT_AFTER, WINDOW, Link


def pair():
    return Link("a", "b", 1), Link("b", "a", 1)


def batch(link, *texts):
    for text in texts:
        link.queue(0, Refused("", text))
    link.seal()


def take(link, packet, now=0):
    items = link.take(packet, now)
    link.received += len(items)
    return [message.text for _, message in items]


def test_only_the_next_batch_is_taken_and_only_once():
    a, b = pair()
    batch(a, "1", "2")
    batch(a, "3")
    first, second = a.due(0)
    assert [take(b, p) for p in (second, first, first, second)] == [[], ["1", "2"], [], ["3"]]


def test_a_half_applied_batch_goes_on_from_the_middle():
    a, b = pair()
    batch(a, "1", "2", "3")
    b.received = 2
    assert take(b, *a.due(0)) == ["3"]


def test_a_batch_is_sent_again_until_it_is_acknowledged():
    a, b = pair()
    batch(a, "1")
    (lost,) = a.due(0)
    assert a.due(RESEND_AFTER / 2) == []
    assert a.due(RESEND_AFTER) == [lost]
    take(b, lost)
    take(a, b.ack())
    assert (a.due(10), a.backlog, a.backlog_bytes) == ([], 0, 0)


def test_a_batch_that_is_presumed_lost_goes_again_at_once():
    a, _ = pair()
    batch(a, "1")
    (lost,) = a.due(0)
    a.presume_lost()
    assert (a.due(0), a.due(0)) == ([lost], [])


def test_batches_and_the_window_are_bounded():
    a, _ = pair()
    batch(a, *["x" * BATCH_BYTES] * (WINDOW + 5))
    assert [packet.count for packet in a.due(0)] == [1] * WINDOW


def test_a_shard_that_is_switched_off_gets_few_resends_until_it_speaks():
    sender = Link("accounts", "chess", 0)
    sender.queue(None, Done())
    sender.seal()
    sent_at = [tick / 8 for tick in range(8 * 200) if sender.due(tick / 8)]
    assert len([time for time in sent_at if time >= 100]) == 100 / RESEND_TO_ABSENT_AFTER
    assert sender.due(sent_at[-1] + 1) == []
    sender.take(Link("chess", "accounts", 0).ack(), sent_at[-1] + 1)
    assert len(sender.due(sent_at[-1] + 1)) == 1
