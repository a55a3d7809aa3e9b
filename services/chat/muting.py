"""What a mute does to presence, which still passes but without words, and how it is announced."""

from dataclasses import replace

from proto.messages.account_feed import Account
from proto.messages.chat import Stanza
from proto.text.wording import ENGLISH, phrase
from proto.wire.xmpp import markup, ns, trees
from services.chat.domain import Domain
from services.chat.im import presence
from services.chat.muc import occupant_presence
from services.chat.rules.resource import Resource

_WORDLESS = frozenset(
    {ns.tag(ns.CLIENT, "show"), ns.tag(ns.CLIENT, "priority"), ns.tag(ns.CAPS, "c"), ns.MUC_JOIN}
)


def wordless(stanza: Stanza) -> Stanza:
    return trees.without(stanza, frozenset(stanza.tags) - _WORDLESS)


def begin(domain: Domain, account: Account) -> None:
    """Takes down the status texts that others see now. A chess connection's is the server's."""
    for resource in domain.resources.of(domain.contacts.address(account.name)):
        if resource.is_plain:
            continue
        tell(domain, resource)
        if resource.presence and (shown := wordless(resource.presence)) != resource.presence:
            presence.announce(domain, resource, shown)
        for room in domain.rooms.joined_by(resource):
            occupant = room.occupant(resource)
            if (shown := wordless(occupant.presence)) != occupant.presence:
                occupant = replace(occupant, presence=shown)
                domain.rooms.save_occupant(room, occupant)
                occupant_presence.broadcast(domain, room, occupant)


def tell(domain: Domain, resource: Resource) -> None:
    account = domain.contacts.account(resource.bare)
    assert account
    words = phrase(
        "An organiser has muted you for {minutes} min. Your messages reach only organisers, and "
        "your status text is not shown.",
        minutes=max(1, round((account.muted_until - domain.context.wall) / 60)),
    ).worded(resource.language or ENGLISH)
    domain.send(resource, markup.text_message("headline", words), domain.name)
