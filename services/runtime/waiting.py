"""Messages that a shard has accepted and stored, but not yet handled.

Each is in a queue, and only the first of a queue can be ready:

- a connection's or another shard's messages, behind one that waits for slow work;
- a connection's messages, while its payer is being slowed;
- an alarm, alone in its queue until its time;
- a post that failed, alone in its queue until it is tried again.
"""

import math
from collections import deque
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

from proto.messages.base import Message, repack, unpack_message
from proto.messages.delivery import Conn
from services.runtime.background import Background, Task
from services.runtime.database import Database

FIRST_RETRY, LONGEST_RETRY = 1.0, 3600.0

Queue = Conn | str


@dataclass(eq=False, slots=True)
class Entry:
    number: int
    queue: Queue
    source: str
    """The gateway or shard that sent it. Empty for an alarm."""
    due: float
    message: Message
    size: int
    # The rest is not stored: after a start, the work is done again and a failure is tried again.
    tasks: list[Task] = field(default_factory=list)
    failures: int = 0
    retry_at: float = 0.0

    @property
    def ready_at(self) -> float:
        is_working = self.tasks and not self.tasks[-1].is_done
        return math.inf if is_working else max(self.due, self.retry_at)

    def fail(self, wall: float) -> None:
        self.retry_at = wall + min(FIRST_RETRY * 2 ** min(self.failures, 20), LONGEST_RETRY)
        self.failures += 1
        self.tasks = []


class Waiting:
    def __init__(self, db: Database, shard: str, background: Background) -> None:
        self._db, self._shard, self._background = db, shard, background
        self.queues: dict[Queue, deque[Entry]] = {}
        self.sizes: dict[Queue, int] = {}
        """In bytes."""
        self.earliest = -math.inf
        """No entry is ready before this Unix time, unless a task finishes."""
        self._last_number = 0
        self._removed: list[Entry] = []
        self._unsubmitted: list[tuple[Entry, Hashable]] = []

    def load(self) -> None:
        """Also after a rollback, which spares the work done and the count of failures."""
        known = {e.number: e for queue in (*self.queues.values(), self._removed) for e in queue}
        self.queues, self.sizes, self._removed = {}, {}, []
        for number, queue, conn, source, due, packed in self._db.rows(
            "SELECT number, queue, conn, source, due, message FROM waiting"
            " WHERE shard = ? ORDER BY number",
            (self._shard,),
        ):
            self._last_number = max(self._last_number, number)
            key = queue if conn is None else conn
            if number in known:
                self._append(known.pop(number))
            else:
                self._append(Entry(number, key, source, due, unpack_message(packed), len(packed)))
        self._unsubmitted = [each for each in self._unsubmitted if each[0].number not in known]

    def add(self, queue: Queue | None, source: str, message: Message, due: float = 0.0) -> Entry:
        """With no `queue`, it gets one of its own."""
        self._last_number = number = self._last_number + 1
        key, packed = f"#{number}" if queue is None else queue, repack(message)
        name, conn = (key, None) if isinstance(key, str) else ("", key)
        self._db.execute(
            "INSERT INTO waiting (shard, number, queue, conn, source, due, message)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            (self._shard, number, name, conn, source, due, packed),
        )
        return self._append(Entry(number, key, source, due, unpack_message(packed), len(packed)))

    def _append(self, entry: Entry) -> Entry:
        self.queues.setdefault(entry.queue, deque()).append(entry)
        self.sizes[entry.queue] = self.sizes.get(entry.queue, 0) + entry.size
        self.earliest = -math.inf
        return entry

    def is_first(self, entry: Entry) -> bool:
        return entry.queue in self.queues and self.queues[entry.queue][0] is entry

    def remove_first(self, queue: Queue) -> None:
        entries = self.queues.pop(queue)
        entry = entries.popleft()
        self.sizes[queue] -= entry.size
        if entries:
            self.queues[queue] = entries  # behind the other queues, so that they take turns
        else:
            del self.sizes[queue]
        self._removed.append(entry)
        self._db.execute(
            "DELETE FROM waiting WHERE shard = ? AND number = ?", (self._shard, entry.number)
        )

    def clear(self, queue: Queue) -> None:
        while queue in self.queues:
            self.remove_first(queue)

    def start(self, entry: Entry, task: Task, owner: Hashable) -> None:
        """The entry waits for the task, which begins after the commit."""
        entry.tasks.append(task)
        self._unsubmitted.append((entry, owner))

    def ready(self, wall: float) -> Iterator[Entry]:
        """The caller removes each entry, or gives it a reason to wait."""
        if wall < self.earliest:
            return
        newest = self._last_number  # an alarm that sets itself again waits for the next step
        for key in sorted(self.queues, key=lambda key: self.queues[key][0].due):
            while (queue := self.queues.get(key)) and queue[0].number <= newest:
                if queue[0].ready_at > wall:
                    break
                yield queue[0]
        self.earliest = min((q[0].ready_at for q in self.queues.values()), default=math.inf)

    def committed(self) -> None:
        while self._unsubmitted:
            entry, owner = self._unsubmitted.pop(0)
            if entry.tasks:
                self._background.submit(entry.tasks[-1], owner)
        while self._removed:
            for task in self._removed.pop().tasks:
                task.is_cancelled = True
