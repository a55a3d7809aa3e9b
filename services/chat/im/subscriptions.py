"""Asking for, granting and ending the right to see someone's presence (RFC 6121, 3)."""

from collections.abc import Callable

from proto.messages.chat import Stanza
from proto.text.jid import Jid
from proto.wire.xmpp import markup
from services.chat.domain import Domain
from services.chat.im import presence, roster_pushes
from services.chat.rules.resource import Resource
from services.runtime.contact import Barrier


def _subscribe(domain: Domain, sender: Resource, contact: Jid, request: Stanza) -> None:
    user = sender.bare
    has_account = domain.has_account(user, contact)
    domain.contacts.check(sender, contact.bare, ignoring=(Barrier.BLOCKED,))
    if not has_account:
        _tell(domain, contact.bare, user, Stanza("presence", "unsubscribed", request.id))
    elif not domain.contacts.reaches(sender.jid, contact.bare):
        return  # presence from someone who is blocked gets no answer (XEP-0191)
    elif domain.rosters.state(user, contact.bare) == "granted":
        _tell(domain, contact.bare, user, Stanza("presence", "subscribed", request.id))
    else:
        domain.charge(request)
        domain.rosters.add(user, contact.bare)
        domain.rosters.subscribe(user, contact.bare, request)
        roster_pushes.changed(domain, user, contact.bare)
        xml = markup.render(request, user, contact.bare)
        for resource in domain.resources.available(contact.bare):
            domain.send_xml(resource, xml)


def _grant(domain: Domain, sender: Resource, contact: Jid, answer: Stanza) -> None:
    user = sender.bare
    domain.contacts.check(sender, contact.bare, ignoring=(Barrier.BLOCKED, Barrier.MUTED))
    is_asked = domain.rosters.state(contact.bare, user) == "asked"
    if not (is_asked and domain.contacts.reaches(sender.jid, contact.bare)):
        return
    domain.rosters.add(user, contact.bare)
    domain.rosters.subscribe(contact.bare, user, None)
    roster_pushes.changed(domain, user, contact.bare)
    _tell(domain, user, contact.bare, answer)
    roster_pushes.changed(domain, contact.bare, user)
    presence.show(domain, domain.resources.available(contact.bare), user)


def end(domain: Domain, sender: Resource, contact: Jid, notice: Stanza) -> None:
    """`unsubscribe` ends the user's own subscription, and `unsubscribed` the contact's."""
    user, is_own = sender.bare, notice.type == "unsubscribe"
    watcher, target = (user, contact.bare) if is_own else (contact.bare, user)
    if not (state := domain.rosters.state(watcher, target)):
        return
    domain.rosters.unsubscribe(watcher, target)
    if state == "granted":
        # First, since a client may ignore presence once it knows that the right has ended.
        for hidden in domain.resources.available(target):
            viewers = domain.contacts.reachable(hidden.jid, domain.resources.available(watcher))
            domain.send_all(viewers, presence.UNAVAILABLE, hidden.jid)
    if domain.contacts.reaches(sender.jid, contact.bare):  # else only the roster's push tells of it
        _tell(domain, user, contact.bare, notice)
    roster_pushes.changed(domain, watcher, target)
    if state == "granted":
        roster_pushes.changed(domain, target, watcher)


def _tell(domain: Domain, sender: str, to: str, stanza: Stanza) -> None:
    xml = markup.render(stanza, sender, to)
    for resource in domain.resources.of(to):
        if resource.wants_roster or resource.presence:
            domain.send_xml(resource, xml)


HANDLERS: dict[str, Callable[[Domain, Resource, Jid, Stanza], None]] = {
    "subscribe": _subscribe,
    "subscribed": _grant,
    "unsubscribe": end,
    "unsubscribed": end,
}
