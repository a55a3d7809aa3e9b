"""Ping (XEP-0199), also of one's own nick to learn whether one is still in a room (XEP-0410)."""

from proto.errors import Refusal
from proto.wire.xmpp import ns
from services.chat.domain import Domain
from services.chat.iq_handlers import At, IqRequest, on_iq
from services.chat.muc import visibility


@on_iq("get", ns.PING, "ping", At.ACCOUNT_OR_SERVER | At.ROOM_SERVICE)
@on_iq("set", ns.SESSION, "session")  # RFC 3921's, which old clients still send
def pong(_domain: Domain, _request: IqRequest) -> None:
    """The empty result is the whole answer."""


@on_iq("get", ns.PING, "ping", At.OCCUPANT)
def in_room(domain: Domain, request: IqRequest) -> None:
    room = visibility.find_room(domain, request.sender, request.to.bare)
    if not room:
        raise Refusal("not-acceptable", "The room is gone.")
    room.occupant(request.sender)
    visibility.with_nick(domain, room, request.sender, request.to.resource)
