"""The asking side of a request: how it is put, and how its reply is read."""

import os
import time
from typing import Any, cast

from proto.errors import Refusal
from proto.messages.base import Answer, Message, Request, Unreadable
from proto.messages.callers import Caller
from proto.messages.delivery import Ask, Refused

HOST = os.uname().nodename


def new_ask(
    source: str,
    target: str,
    request: Request[Any],
    caller: Caller | None = None,
    seconds: float | None = None,
) -> Ask:
    """With no caller, the asking process acts for itself."""
    deadline = None if seconds is None else time.time() + seconds
    return Ask(source, target, os.urandom(12).hex(), request, caller or Caller(), deadline, HOST)


def answer_to(_: Request[Answer], reply: Message) -> Answer:
    """Raises the service's `Refusal`."""
    if isinstance(reply, Refused):
        raise reply.refusal()
    if isinstance(reply, Unreadable):
        raise Refusal("internal-error", "The answer cannot be read: {why}.", why=reply.reason)
    return cast(Answer, reply)
