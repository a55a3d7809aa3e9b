"""A cluster whose stores lose their last commits. A second service hears of each entry."""

import sqlite3
from contextlib import closing
from dataclasses import replace

from services.runtime.service import Service
from tests.simulation.cluster import Cluster, WorkerNode
from tests.simulation.game import PLAN
from tests.simulation.versions import NEW, OLD, NewLog

MIRROR = "mirror"


class MirroredLog(NewLog):
    def entry(self, *fields):
        entry = super().entry(*fields)
        self.context.post(MIRROR, entry)
        return entry


class Mirror(Service):
    def posted(self, source, message):
        self.context.db.execute(
            "INSERT INTO log VALUES (?, ?, ?, ?, ?)",
            (source, message.place, message.author, message.number, message.luck),
        )


class PowerCutCluster(Cluster):
    plans = dict.fromkeys((OLD, NEW), replace(PLAN, build=MirroredLog))

    def __init__(self, seed, path):
        super().__init__(seed, path)
        self.mirror_path = path.with_suffix(".mirror")
        plans = dict.fromkeys((OLD, NEW), replace(PLAN, shards=[MIRROR], build=Mirror))
        self.workers.append(WorkerNode(self, "mirror.1", plans, self.mirror_path))
        self.last_cut = 0.0
        self._snapshots = {}

    def between_turns(self):
        super().between_turns()
        path = self.random.choice([self.path, self.mirror_path])
        users = [node for node in self.workers if node.path == path]
        if any(node.is_frozen for node in users) or not path.exists():
            return
        if path not in self._snapshots:
            if self.happens(0.03) and self.now < self.calm_at - 5:
                self._snapshots[path] = snapshot = sqlite3.connect(":memory:")
                with closing(sqlite3.connect(path)) as store:
                    store.backup(snapshot)
        elif self.happens(0.3, "power cut"):
            for node in users:
                node.end(away=0.2)
            with (
                closing(self._snapshots.pop(path)) as snapshot,
                closing(sqlite3.connect(path)) as db,
            ):
                snapshot.backup(db)
            self.last_cut = self.now
