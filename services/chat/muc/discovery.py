"""Finding rooms, and what is in one (XEP-0045, 6)."""

from functools import partial

from proto.errors import Refusal
from proto.text.wording import phrase
from proto.wire.xmpp import ns
from proto.wire.xmpp.markup import element
from services.chat.domain import Domain
from services.chat.iq_handlers import At, IqRequest, on_iq
from services.chat.muc import visibility
from services.chat.xeps import disco, forms

_STABLE_ID = f"{ns.MUC}#stable_id"
_UNSUPPORTED_NODES = "x-roomuser-item", f"{ns.MUC}#traffic"
_ROOM_FEATURES = (
    *(ns.MUC, _STABLE_ID, f"{ns.MUC}#self-ping-optimization", ns.MAM, ns.STANZA_IDS),
    *("muc_nonanonymous", "muc_open", "muc_persistent", "muc_public"),
    *("muc_unmoderated", "muc_unsecured"),
)


@on_iq("get", ns.DISCO_INFO, "query", At.ROOM_SERVICE)
def service_info(_domain: Domain, request: IqRequest) -> str:
    name = request.label(phrase("Rooms"))
    return disco.info(request, _identity(name), (ns.MUC, _STABLE_ID, ns.PING))


@on_iq("get", ns.DISCO_ITEMS, "query", At.ROOM_SERVICE)
def rooms(domain: Domain, request: IqRequest) -> str:
    listed = domain.rooms.listed(partial(domain.contacts.may_meet, request.sender.bare))
    return disco.items(request, ((room.address, room.name) for room in listed))


@on_iq("get", ns.DISCO_INFO, "query", At.ROOM)
def room_info(domain: Domain, request: IqRequest) -> str:
    room = visibility.get_room(domain, request.sender, request.to.bare)
    if request.query.get("node") in _UNSUPPORTED_NODES:
        raise Refusal("feature-not-implemented", "Rooms do not answer for that node.")
    count = str(len(visibility.occupants(domain, room, request.sender)))
    subject, _ = visibility.subject(domain, room, request.sender.bare)
    details = forms.form(
        "result",
        f"{ns.MUC}#roominfo",
        forms.field(
            "muc#roominfo_subject", "text-single", subject, request.label(phrase("Subject"))
        ),
        forms.field(
            "muc#roominfo_occupants", "text-single", count, request.label(phrase("Occupants"))
        ),
    )
    return disco.info(request, _identity(room.name), _ROOM_FEATURES, details)


@on_iq("get", ns.DISCO_ITEMS, "query", At.ROOM)
def occupants(domain: Domain, request: IqRequest) -> str:
    room = visibility.get_room(domain, request.sender, request.to.bare)
    shown = visibility.occupants(domain, room, request.sender)
    return disco.items(request, ((f"{room.address}/{occupant.nick}", "") for occupant in shown))


@on_iq("get", ns.DISCO_INFO, "query", At.OCCUPANT)
@on_iq("get", ns.DISCO_ITEMS, "query", At.OCCUPANT)
def occupant(domain: Domain, request: IqRequest) -> str:
    if (
        request.sender.conn
        not in visibility.get_room(domain, request.sender, request.to.bare).occupants
    ):
        raise Refusal("bad-request", "You are not in this room.")
    raise Refusal("service-unavailable", "Ask at the occupant's own address.")


def _identity(name: str) -> str:
    return element("identity", category="conference", type="text", name=name)
