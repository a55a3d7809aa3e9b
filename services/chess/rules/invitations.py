"""How many invitations may be open. The limits fall on the inviter, and never on the invited.

Nobody is refused because others have invited the same player. Where a list is full, the new
invitation displaces an old one from whoever has sent the most.
"""

import zlib
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from proto.errors import Refusal
from proto.messages.accounts import is_account
from proto.messages.chess import Invitation

MOST_SENT = 200
MOST_SENT_TO_ONE_PLAYER = 10
MOST_RECEIVED = 200
MOST_FROM_GUESTS_OF_ONE_ADDRESS = 30
"""Guests cost nothing to make, so their address stands for them. A class fits."""


class Received(NamedTuple):
    invitation: Invitation
    origin: int


def origin_of(address: str, recipient: str | None) -> int:
    """Tells one recipient's inviters' addresses apart, in too few bits to name any of them."""
    return zlib.crc32(f"{recipient} {address}".encode()) & 0xFFFF if recipient else 0


def require_room(sent: Sequence[Invitation], to: str | None) -> None:
    """For one more from the player who has `sent` those."""
    if len(sent) >= MOST_SENT:
        raise Refusal("too-many-invitations", "You have too many open invitations.")
    if to and sum(each.to == to for each in sent) >= MOST_SENT_TO_ONE_PLAYER:
        raise Refusal(
            "too-many-invitations", "{name} has too many of your invitations to answer.", name=to
        )


def displaced(received: Sequence[Received], new: Received) -> Invitation | None:
    """The one of a player's invitations, given oldest first, that must make way for a new one."""
    if not is_account(new.invitation.sender):
        from_guests = [
            each
            for each in received
            if each.origin == new.origin and not is_account(each.invitation.sender)
        ]
        if len(from_guests) >= MOST_FROM_GUESTS_OF_ONE_ADDRESS:
            return _oldest_of_busiest_sender(from_guests)
    if len(received) < MOST_RECEIVED:
        return None
    [(busiest, _)] = Counter(each.origin for each in received).most_common(1)
    return _oldest_of_busiest_sender([each for each in received if each.origin == busiest])


def _oldest_of_busiest_sender(received: Sequence[Received]) -> Invitation:
    counts = Counter(each.invitation.sender for each in received)
    return max((each.invitation for each in received), key=lambda each: counts[each.sender])
