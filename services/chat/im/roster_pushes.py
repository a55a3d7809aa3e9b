"""Roster items as clients see them, and pushes of each change (RFC 6121, 2.1)."""

from functools import lru_cache

from proto.messages.chat import Stanza
from proto.wire.xmpp import ns
from proto.wire.xmpp.markup import element
from services.chat.domain import Domain
from services.chat.storage.rosters import Contact

_SUBSCRIPTIONS = {
    (False, False): "none",
    (True, False): "to",
    (False, True): "from",
    (True, True): "both",
}


@lru_cache(maxsize=4096)
def item(contact: Contact) -> str:
    return element(
        "item",
        contact.groups_xml,
        jid=contact.jid,
        name=contact.name,
        subscription=_SUBSCRIPTIONS[contact.watched == "granted", contact.watching == "granted"],
        ask="subscribe" if contact.watched == "asked" else "",
    )


def changed(domain: Domain, owner: str, jid: str) -> None:
    if contact := domain.rosters.contact(owner, jid):
        _push(domain, owner, item(contact))


def removed(domain: Domain, owner: str, jid: str) -> None:
    _push(domain, owner, element("item", jid=jid, subscription="remove"))


def _push(domain: Domain, owner: str, item_xml: str) -> None:
    query = element("query", item_xml, xmlns=ns.ROSTER)
    interested = (resource for resource in domain.resources.of(owner) if resource.wants_roster)
    domain.send_all(interested, Stanza("iq", "set", f"push-{domain.next_id()}", payload=query), "")
