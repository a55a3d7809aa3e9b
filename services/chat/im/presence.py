"""Who is available, and who hears of it (RFC 6121, 4)."""

import re
from itertools import product

from proto.errors import Refusal
from proto.messages.chat import Stanza
from proto.text import jid
from proto.text.jid import Jid
from proto.wire.xmpp import markup, ns, trees
from services.chat.domain import Domain
from services.chat.muc import occupancy
from services.chat.rules import limits
from services.chat.rules.pages import PresenceBudget
from services.chat.rules.resource import Resource
from services.chat.xeps import offline
from services.runtime.contact import Barrier

UNAVAILABLE = Stanza("presence", "unavailable")

_PRIORITY = ns.tag(ns.CLIENT, "priority")


def announce(domain: Domain, resource: Resource, presence: Stanza) -> None:
    is_initial = resource.presence is None
    could_read = not is_initial and resource.priority >= 0
    resource.presence, resource.priority = presence, _priority(presence)
    domain.resources.save(resource)
    domain.send_all(_audience(domain, resource), presence, resource.jid)
    if is_initial and not resource.is_plain:
        _bring_up_to_date(domain, resource)
    if resource.priority < 0:
        offline.pass_on(domain, resource)
    elif not could_read:
        offline.send_page(domain, resource)


def withdraw(domain: Domain, resource: Resource, presence: Stanza = UNAVAILABLE) -> None:
    audience = _audience(domain, resource) if resource.presence else []
    for address in resource.directed:
        audience += domain.contacts.reachable(resource.jid, _addressees(domain, jid.parse(address)))
    domain.send_all(audience, presence, resource.jid)
    for room in domain.rooms.joined_by(resource):
        occupancy.leave(domain, room, room.occupant(resource), presence)
    resource.presence, resource.directed = None, ()
    domain.resources.save(resource)
    offline.pass_on(domain, resource)


def direct(domain: Domain, sender: Resource, to: Jid, presence: Stanza) -> None:
    domain.contacts.check(sender, to.full, ignoring=(Barrier.BLOCKED, Barrier.MUTED))
    if presence.type != "error":
        others = tuple(address for address in sender.directed if address != to.full)
        if not presence.type and len(others) >= limits.DIRECTED_PRESENCES:
            raise Refusal("resource-constraint", "Your presence goes directly to too many.")
        sender.directed = others if presence.type else (*others, to.full)
        domain.resources.save(sender)
    xml = markup.render(presence, sender.jid, to.full)
    for addressee in domain.contacts.reachable(sender.jid, _addressees(domain, to)):
        domain.send_xml(addressee, xml)


def probe(domain: Domain, sender: Resource, to: Jid, id: str) -> None:
    if to.bare != sender.bare and domain.rosters.state(sender.bare, to.bare) != "granted":
        return
    if not domain.contacts.reaches(to.full, sender.jid):
        return
    if not any(found.presence for found in _addressees(domain, to)):
        domain.send(sender, Stanza("presence", "unavailable", id), to.full)
    elif to.resource:
        domain.send(sender, Stanza("presence"), to.full)
    else:
        show(domain, [sender], to.bare)


def show(domain: Domain, viewers: list[Resource], *accounts: str) -> None:
    """Sends the viewers the present state of those accounts' resources."""
    budget = PresenceBudget()
    for shown in domain.resources.available(*accounts):
        assert shown.presence
        others = (viewer for viewer in viewers if viewer is not shown)
        domain.send_all(
            domain.contacts.reachable(shown.jid, others), budget.fit(shown.presence), shown.jid
        )


def pairs_with(domain: Domain, account: str) -> list[tuple[Resource, Resource]]:
    """Who is shown to whom, barriers aside, where one of the two is this account's resource."""
    resources = domain.resources
    if not resources.of(account):
        return []
    own = resources.available(account)
    pairs = [
        *product(own, resources.available(*domain.rosters.watchers(account))),
        *product(resources.available(*domain.rosters.targets(account)), own),
    ]
    for shown in resources.by_conn.values():
        for to in map(jid.parse, shown.directed):
            if account in (shown.bare, to.bare):
                pairs += ((shown, viewer) for viewer in _addressees(domain, to))
    return list({(shown.conn, viewer.conn): (shown, viewer) for shown, viewer in pairs}.values())


def _bring_up_to_date(domain: Domain, resource: Resource) -> None:
    show(domain, [resource], *sorted({resource.bare, *domain.rosters.targets(resource.bare)}))
    budget = PresenceBudget()
    for watcher, request in domain.rosters.requests(resource.bare):
        if domain.contacts.reaches(watcher, resource.jid):
            domain.send(resource, budget.fit(request), watcher)


def _audience(domain: Domain, resource: Resource) -> list[Resource]:
    watchers = domain.resources.available(resource.bare, *domain.rosters.watchers(resource.bare))
    return domain.contacts.reachable(resource.jid, watchers)


def _addressees(domain: Domain, to: Jid) -> list[Resource]:
    if not to.resource:
        return domain.resources.available(to.bare)
    found = domain.resources.find(to)
    return [found] if found else []


def _priority(presence: Stanza) -> int:
    written = trees.of(presence).findtext(_PRIORITY, "") if _PRIORITY in presence.tags else ""
    if not re.fullmatch(r"\s*[+-]?[0-9]{1,9}\s*", written):
        return 0
    return max(-128, min(127, int(written)))
