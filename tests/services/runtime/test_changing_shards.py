"""Shards come and go while a worker runs."""

from proto.messages.processes import ShardFault
from tests.services.runtime.toolbox import A, B, Bench, Run, Toolbox, script, write

NEW = "log/new"


def change(bench, method, shard):
    bench.run(lambda service: getattr(service.context, method)(shard))
    bench.pass_time(2)


def test_an_added_shard_runs_and_stays_after_a_restart(bench):
    change(bench, "add_shard", NEW)
    assert bench.player(NEW).sends(write) == [1]
    bench.restart()
    assert bench.worker.routes.keys() == {A, B, NEW}


def test_a_removed_shard_closes_its_connections_and_can_come_back_whole(bench):
    ala, epoch = bench.player(B), bench.worker.routes[B]
    ala.sends(write)
    change(bench, "remove_shard", B)
    assert ala.sends() == ["closed", "Closed"]
    bench.restart()
    assert bench.worker.routes.keys() == {A}
    bench.run(lambda service: service.context.post(B, Run(write)))
    change(bench, "add_shard", B)
    assert bench.player(B).sends(write) == [3]
    assert bench.worker.routes[B] > epoch


def test_a_shard_stays_until_its_posts_have_arrived(bench):
    bench.run(lambda service: service.context.post(NEW, Run(write)), B)
    change(bench, "remove_shard", B)
    assert B in bench.worker.routes
    change(bench, "add_shard", NEW)
    assert (bench.worker.routes.keys(), bench.written(NEW)) == ({A, NEW}, ["x"])


def test_a_shard_of_another_service_cannot_be_added(bench):
    @script
    def trespass(service):
        service.context.add_shard("chess")

    assert bench.player().sends(trespass) == ["internal-error"]


def test_a_shard_that_fails_to_load_takes_no_other_down(tmp_path, caplog):
    broken = {A}

    def build(context):
        service = Toolbox(context)
        if context.shard in broken:
            service.write("half loaded")
            raise ValueError("a damaged row")
        return service

    bench = Bench(tmp_path, build)
    waiting = bench.player(A)
    assert (waiting.sends(write), bench.player(B).sends(write)) == ([], [1])
    assert "log/a cannot run" in caplog.text and "a damaged row" in caplog.text
    assert ShardFault(A, "ValueError") in bench.events
    broken.clear()
    bench.pass_time(2)
    assert (waiting.sends(), bench.written(A)) == ([1], ["x"])
