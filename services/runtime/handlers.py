"""A message's way to the one function that handles it."""

from collections.abc import Callable, Hashable
from functools import partial
from types import ModuleType
from typing import Any, NamedTuple, TypeVar

from proto.errors import Refusal
from proto.messages.base import Message, Request
from proto.messages.callers import Caller, Role
from proto.quotas import payer_of

F = TypeVar("F", bound=Callable[..., Any])

_MARKS = "handles"


def on_message(*kinds: type[Message]) -> Callable[[F], F]:
    """`handler(conn, message)`, from a connection. A message that it returns is the answer."""
    return _marker("messages", kinds)


def on_request(*kinds: type[Request[Any]], who: Role = Role.SERVER) -> Callable[[F], F]:
    """`handler(caller, request)` returns the answer. `who` is the lowest role that may ask.

    The request may come over the bus, from `/api`, or on a connection (see `Service.caller_of`).
    """
    return _marker("requests", kinds, who)


def on_post(*kinds: type[Message]) -> Callable[[F], F]:
    """`handler(source, message)`, for what another shard has sent with `context.post`."""
    return _marker("posts", kinds)


def on_alarm(*kinds: type[Message]) -> Callable[[F], F]:
    """`handler(message)`, when the time given to `context.set_alarm` has come."""
    return _marker("alarms", kinds)


def _marker(table: str, kinds: tuple[type, ...], who: Role | None = None) -> Callable[[F], F]:
    def mark(function: F) -> F:
        function.__dict__.setdefault(_MARKS, []).extend((table, kind, who) for kind in kinds)
        return function

    return mark


class Guarded(NamedTuple):
    who: Role
    function: Callable[[Caller, Any], Message]

    def __call__(self, caller: Caller, request: Message) -> Message:
        require(caller, self.who)
        return self.function(caller, request)


class Handlers:
    """Each table is by the message's exact class."""

    def __init__(self) -> None:
        self.messages: dict[type, Callable[[Any, Any], Message | None]] = {}
        self.requests: dict[type, Guarded] = {}
        self.posts: dict[type, Callable[[str, Any], None]] = {}
        self.alarms: dict[type, Callable[[Any], None]] = {}

    def add(self, holder: object, *leading: object) -> None:
        """Takes the decorated methods of an object, or the decorated functions of a module.

        `leading` go before each handler's own arguments. The runtime adds the service itself.
        """
        is_module = isinstance(holder, ModuleType)
        for name in dir(holder if is_module else type(holder)):
            declared = getattr(holder if is_module else type(holder), name, None)
            if is_module and getattr(declared, "__module__", None) != vars(holder)["__name__"]:
                continue  # imported from elsewhere
            for table_name, kind, who in getattr(declared, _MARKS, ()):
                table, function = getattr(self, table_name), getattr(holder, name)
                if kind in table:
                    raise TypeError(f"{kind.__name__} has two handlers.")
                bound = partial(function, *leading) if leading else function
                table[kind] = bound if who is None else Guarded(who, bound)


def require(caller: Caller, who: Role) -> None:
    if caller.role >= who:
        return
    if caller.role == Role.ANYONE:
        raise Refusal("login-required", "Log in first.")
    raise Refusal("forbidden", "You may not do that.")


def owner_of(caller: Caller) -> Hashable:
    """Whom the work for a request is counted against."""
    return payer_of(caller) or caller.name
