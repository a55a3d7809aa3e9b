"""One shard's end of the feed of account changes, which `account_feed.Follow` describes.

A handler that finds no account of some name waits for a *probe*: a `Follow` that the accounts
service answers at once. When that answer is committed, the directory has every account that was
made before the handler ran. One probe is under way at a time, and serves all who wait.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from proto.errors import Refusal
from proto.messages.account_feed import Account, Changes, Follow
from proto.messages.accounts import SHARD
from proto.messages.base import Message
from services.runtime import directory
from services.runtime.background import NotReady, Task
from services.runtime.database import Database
from services.runtime.handlers import on_post

PATIENCE = 3.0
"""How long a handler waits for a silent accounts service. A restart takes much less."""


class _Cursor(NamedTuple):
    revision: int = 0
    asked: int = 0
    """The number of the last probe sent."""
    answered: int = 0


@dataclass(eq=False, slots=True)
class _Wait(Task):
    """Stands where slow work would, but the follower ends it, and not a thread."""

    probe: int = 0
    deadline: float | None = None
    has_caught_up: bool = False

    def run(self, *_: object, **__: object) -> None:
        pass


class AccountFollower:
    """It outlives a rollback, like the messages that wait for it."""

    def __init__(self, db: Database, shard: str) -> None:
        self._db, self._shard = db, shard
        self._waits: list[_Wait] = []

    def load(
        self,
        post: Callable[[str, Message], None],
        before_change: Callable[[Account], None],
        on_change: Callable[[Account], None],
    ) -> None:
        """At the shard's start, and after each rollback."""
        self._post, self._before_change, self._on_change = post, before_change, on_change
        row = self._db.row(
            "SELECT revision, asked, answered FROM account_cursors WHERE shard = ?", (self._shard,)
        )
        self._is_new = row is None
        self._cursor = _Cursor(*row or ())

    def subscribe(self, *, has_backlog: bool) -> None:
        """Each start renews the subscription, unless posts to accounts are already piling up."""
        if self._is_new or not has_backlog:
            self._follow(self._cursor)

    @on_post(Changes)
    def take(self, _: str, page: Changes) -> None:
        cursor = self._cursor
        if page.after > cursor.revision:  # this store has lost commits, so there would be a gap
            self._follow(cursor)
            return
        if news := [account for account in page.accounts if account.revision > cursor.revision]:
            for account in news:
                self._before_change(account)
            directory.store(self._db, news)
            cursor = cursor._replace(revision=news[-1].revision)
            for wait in self._waits:
                wait.deadline = None  # a long first fill is not silence
        for account in news:
            self._on_change(account)
        if page.is_last:
            cursor = cursor._replace(answered=max(cursor.answered, min(page.probe, cursor.asked)))
        if page.accounts:
            self._follow(cursor)
        else:
            self._save(cursor)

    def catch_up(self, finished: list[Task]) -> None:
        """Stops the handler in hand, unless it has already waited."""
        wait = next((task for task in finished if isinstance(task, _Wait)), None)
        if wait is None:
            self._waits.append(_Wait(self.catch_up, (), False, probe=self._cursor.asked + 1))
            raise NotReady(self._waits[-1])
        if not wait.has_caught_up:
            raise Refusal("unavailable", "That name cannot be checked now. Try again in a moment.")

    @property
    def must_probe(self) -> bool:
        return (
            bool(self._waits)
            and self._waits[-1].probe > self._cursor.answered == self._cursor.asked
        )

    def probe(self, _verdict: object) -> None:
        self._follow(self._cursor._replace(asked=self._cursor.asked + 1))

    def end_waits(self, now: float) -> bool:
        """Call it after a commit. Says whether any handler may go on."""
        if not self._waits:
            return False
        for wait in self._waits:
            if wait.deadline is None:
                wait.deadline = now + PATIENCE
            wait.has_caught_up = wait.probe <= self._cursor.answered
            wait.is_done = wait.has_caught_up or now > wait.deadline
        before, self._waits = self._waits, [wait for wait in self._waits if not wait.is_done]
        return len(self._waits) < len(before)

    def _follow(self, cursor: _Cursor) -> None:
        self._save(cursor)
        probe = cursor.asked if cursor.asked > cursor.answered else 0
        self._post(SHARD, Follow(cursor.revision, probe))

    def _save(self, cursor: _Cursor) -> None:
        self._cursor = cursor
        self._db.execute(
            "INSERT INTO account_cursors VALUES (?, ?, ?, ?) ON CONFLICT (shard) DO UPDATE SET"
            " revision = excluded.revision, asked = excluded.asked, answered = excluded.answered",
            (self._shard, *cursor),
        )
