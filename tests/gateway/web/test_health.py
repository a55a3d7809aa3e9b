from gateway.doors.web.health import shards_down
from proto.messages.processes import Processes, Status


def test_a_shard_is_down_if_nobody_holds_it_or_it_commits_nothing():
    wanted = "mud/a", "mud/b", "mud/c"
    worker = Status("mud.1", "", "", 1, 0, 0, {"mud/a": 1, "mud/b": 1}, 0, 0, wanted=wanted)
    stalled = {"mud/b", "mud/removed"}
    assert shards_down(Processes((worker,)), [], stalled) == ["mud/b", "mud/c"]
