"""What a game implements. Delivery, retries and transactions stay out of its sight."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from proto.errors import Refusal
from proto.messages.account_feed import Account
from proto.messages.base import Message, Order, Query
from proto.messages.callers import Caller, Role
from proto.messages.delivery import Conn, Refused
from services.runtime.context import Context
from services.runtime.database import Database


class Service:
    """The state of one shard.

    The constructor loads it from `context.db` and `context.connections`. It runs at each start,
    at each change of owner and after each rollback, so whatever matters must be stored by the
    time `flush` returns. Each handler's writes and outputs take effect together, or not at all.

    Declare handlers with the decorators of `services.runtime.handlers`.
    """

    keeps_time = False
    """Whether game time is saved even while nothing happens. True while a clock is running."""

    checks_before_changing = False
    """A promise that no handler changes anything before it refuses or asks for slow work.

    Without it, each of those costs a rollback and a new load of the shard. With it, only one that
    follows a write or an output does, and is logged. A change in memory alone cannot be seen.
    """

    def __init__(self, context: Context) -> None:
        self.context = context

    def opened(self, conn: Conn, hello: Message) -> None:
        """A connection has arrived. A `Refusal` is passed on, and closes it."""

    def closed(self, conn: Conn, hello: Message) -> None:
        """The player or the gateway has gone. It is not called after `context.close`."""

    def caller_of(self, conn: Conn) -> Caller:
        """Who is behind the requests that come on this connection."""
        return Caller(Role.ANYONE)

    def received(self, conn: Conn, message: Message) -> None:
        """Calls the message's handler. Extend it with what applies to every message."""
        handlers = self.context.handlers
        if on_message := handlers.messages.get(type(message)):
            answer = on_message(conn, message)
        elif on_request := handlers.requests.get(type(message)):
            answer = on_request(self.caller_of(conn), message)
        else:
            raise unexpected(message)
        if answer is not None:
            self.context.tell(conn, answer)

    def refuse(self, conn: Conn, message: Message, refusal: Refusal) -> None:
        """Answers a message that was refused, or that caused a fault (`internal-error`)."""
        self.context.tell(conn, Refused.of(refusal))

    def account_changing(self, account: Account) -> None:
        """Comes before `account_changed`. With one shard, the directory still has the old state."""

    def account_changed(self, account: Account) -> None:
        """Each shard of a plan that `follows_accounts` hears of every account, and of its changes.

        Changes in quick succession may come as one, so act on the state and not on a difference.
        """

    def alarm(self) -> float | None:
        """The game time at which `tick` is next wanted. It is asked often, so keep it cheap."""
        return None

    def tick(self) -> None:
        """That game time has come. It runs before the messages of the same step."""

    def tick_failed(self) -> None:
        """`tick` caused a fault, and was rolled back. Give up whatever would only fail again."""

    def gauges(self) -> dict[str, float]:
        """For `/metrics`, as `tawerna_<service>_<name>`. It is asked often, so read only memory."""
        return {}

    def flush(self) -> None:
        """Writes what has changed, just before each commit."""

    # These get whatever has no decorated handler. Games for release 0.1 override them.

    def posted(self, source: str, message: Message) -> None:
        raise unexpected(message)

    def query(self, query: Query[Any]) -> Message:
        raise unexpected(query)

    def order(self, order: Order[Any]) -> Message:
        raise unexpected(order)


def unexpected(message: Message) -> Refusal:
    kind = type(message).__name__
    return Refusal("unknown-request", "This service does not take {kind}.", kind=kind)


@dataclass(frozen=True)
class Plan:
    """All that a worker needs to know of a service."""

    name: str
    migrations: Path
    shards: Sequence[str]
    """Those that it starts with. See also `context.add_shard`."""
    build: Callable[[Context], Service]
    follows_accounts: bool = False
    """Whether the service uses `context.accounts` or `account_changed`."""
    prepare: Callable[[Database], None] | None = None
    """Runs in a transaction of its own at each start of a worker, before it takes any shard."""
    counts_storage: bool = False
    """Whether the service calls `context.keep` itself. If not, each row it inserts is charged."""
    is_paced: bool = True
    """Whether those who cause too much work are slowed."""
