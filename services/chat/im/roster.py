"""Reading and editing one's contact list (RFC 6121, 2)."""

from proto.errors import Refusal
from proto.messages.chat import Stanza
from proto.text import jid
from proto.text.jid import Jid
from proto.wire.xml import escape
from proto.wire.xmpp import ns
from proto.wire.xmpp.markup import element
from services.chat.domain import Domain
from services.chat.im import roster_pushes, subscriptions
from services.chat.iq_handlers import IqRequest, on_iq
from services.chat.rules import limits
from services.chat.rules.resource import Resource
from services.chat.storage.rosters import Contact


@on_iq("get", ns.ROSTER, "query")
def read(domain: Domain, request: IqRequest) -> str:
    request.check_own()
    if not request.sender.wants_roster:
        request.sender.wants_roster = True
        domain.resources.save(request.sender)
    contacts = domain.rosters.contacts(request.sender.bare)
    return element("query", *map(roster_pushes.item, contacts), xmlns=ns.ROSTER)


@on_iq("set", ns.ROSTER, "query")
def edit(domain: Domain, request: IqRequest) -> None:
    request.check_own()
    items = request.query.findall(ns.tag(ns.ROSTER, "item"))
    if len(items) != 1 or not items[0].get("jid"):
        raise Refusal("bad-request", "A roster change has one item, with a jid.")
    [item] = items
    owner, contact = request.sender.bare, jid.parse(item.get("jid", ""))
    if item.get("subscription") == "remove":
        _remove(domain, request.sender, contact)
    else:
        groups = [group.text or "" for group in item.findall(ns.tag(ns.ROSTER, "group"))]
        _describe(domain, owner, contact.bare, item.get("name", ""), groups)


def _describe(domain: Domain, owner: str, contact: str, name: str, groups: list[str]) -> None:
    if len(set(groups)) != len(groups):
        raise Refusal("bad-request", "A group is named twice.")
    if not all(groups):
        raise Refusal("not-acceptable", "A group needs a name.")
    groups_xml = "".join(element("group", escape(group)) for group in groups)
    item = roster_pushes.item(Contact(contact, name, groups_xml, None, None))
    if len(item.encode()) > limits.ROSTER_ENTRY_BYTES:
        raise Refusal("not-acceptable", "The contact's name and groups are too long.")
    domain.rosters.add(owner, contact)
    domain.rosters.describe(owner, contact, name, groups_xml)
    roster_pushes.changed(domain, owner, contact)


def _remove(domain: Domain, sender: Resource, contact: Jid) -> None:
    owner = sender.bare
    if not domain.rosters.contact(owner, contact.bare):
        raise Refusal("item-not-found", "{address} is not in your roster.", address=contact.bare)
    domain.rosters.remove(owner, contact.bare)
    for ending in ("unsubscribe", "unsubscribed"):
        subscriptions.end(domain, sender, contact, Stanza("presence", ending))
    roster_pushes.removed(domain, owner, contact.bare)
