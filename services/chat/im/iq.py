"""Requests and their answers (RFC 6120, 8.2.3), and the table of all that the server answers."""

from collections.abc import Callable

from proto.errors import Refusal
from proto.messages.chat import Resource, Stanza
from proto.text import jid
from proto.text.jid import Jid
from proto.wire.xmpp import ns, trees
from proto.wire.xmpp.ns import tag
from services.chat.domain import Domain, Request
from services.chat.im import roster
from services.chat.muc import discovery, moderation, ownership
from services.chat.rules import forgery
from services.chat.xeps import blocking, carbons, disco, mam, ping, private, vcard

Handlers = dict[tuple[str, str], Callable[[Domain, Request], str | None]]
"""By the IQ's type and its child's name. Each returns the payload of the result."""

_INFO = "get", tag(ns.DISCO_INFO, "query")
_ITEMS = "get", tag(ns.DISCO_ITEMS, "query")
_PING = "get", tag(ns.PING, "ping")

_ACCOUNT: Handlers = {
    _INFO: disco.account_info,
    _ITEMS: disco.no_items,
    _PING: ping.pong,
    ("set", tag(ns.SESSION, "session")): ping.pong,  # RFC 3921's, which old clients still send
    ("get", tag(ns.ROSTER, "query")): roster.read,
    ("set", tag(ns.ROSTER, "query")): roster.edit,
    ("set", tag(ns.CARBONS, "enable")): carbons.switch,
    ("set", tag(ns.CARBONS, "disable")): carbons.switch,
    ("get", tag(ns.MAM, "query")): mam.form,
    ("set", tag(ns.MAM, "query")): mam.search_account,
    ("get", tag(ns.VCARD, "vCard")): vcard.read,
    ("set", tag(ns.VCARD, "vCard")): vcard.write,
    ("get", tag(ns.PRIVATE, "query")): private.read,
    ("set", tag(ns.PRIVATE, "query")): private.write,
    ("get", tag(ns.BLOCKING, "blocklist")): blocking.read,
}
_SERVER: Handlers = _ACCOUNT | {
    _INFO: disco.server_info,
    _ITEMS: disco.server_items,
    ("get", tag(ns.VCARD, "vCard")): vcard.of_server,
    ("set", tag(ns.VCARD, "vCard")): vcard.write_servers,
}
_ROOMS: Handlers = {_INFO: discovery.service_info, _ITEMS: discovery.rooms, _PING: ping.pong}
_ROOM: Handlers = {
    _INFO: discovery.room_info,
    _ITEMS: discovery.occupants,
    ("get", tag(ns.MAM, "query")): mam.form,
    ("set", tag(ns.MAM, "query")): mam.search_room,
    ("get", tag(ns.MUC_ADMIN, "query")): moderation.read,
    ("set", tag(ns.MUC_ADMIN, "query")): moderation.change,
    ("get", tag(ns.MUC_OWNER, "query")): ownership.form,
    ("set", tag(ns.MUC_OWNER, "query")): ownership.submit,
}
_OCCUPANT: Handlers = {_PING: ping.in_room, _INFO: discovery.occupant, _ITEMS: discovery.occupant}


def route(domain: Domain, sender: Resource, to: Jid, iq: Stanza) -> None:
    is_request = iq.type in ("get", "set")
    if not (iq.id and len(iq.tags) == 1 if is_request else iq.type in ("result", "error")):
        raise Refusal("bad-request", "A request is a get or a set, with an id and one child.")
    if to.resource and to.domain == domain.name:
        forgery.check_request(iq)
        target = domain.resources.find(to)
        if not target or target.is_plain:
            raise Refusal("service-unavailable")
        domain.send(target, iq, sender.jid)
    elif is_request:
        _answer(domain, sender, to, iq)


def _answer(domain: Domain, sender: Resource, to: Jid, iq: Stanza) -> None:
    subject = to
    if to.domain == domain.rooms_name:
        handlers = _OCCUPANT if to.resource else _ROOM if to.local else _ROOMS
    elif to.local:
        domain.check_account(to)
        handlers = _ACCOUNT
    else:
        # Some clients ask the server for what is their account's.
        handlers, subject = _SERVER, jid.parse(sender.bare)
    if not (handler := handlers.get((iq.type, iq.tags[0]))):
        raise Refusal("service-unavailable")
    payload = handler(domain, Request(sender, subject, trees.of(iq)[0])) or ""
    domain.send(sender, Stanza("iq", "result", iq.id, payload=payload), iq.to and to.full)
