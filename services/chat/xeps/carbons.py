"""Copies of a conversation for an account's other clients (XEP-0280)."""

from proto.messages.chat import Stanza
from proto.wire.xmpp import ns
from proto.wire.xmpp.markup import element
from services.chat.domain import Domain
from services.chat.iq_handlers import IqRequest, on_iq
from services.chat.rules.envelopes import MessageEnvelope, needs_a_reader
from services.chat.rules.resource import Resource

_NO_COPY = frozenset({ns.tag(ns.CARBONS, "private"), ns.tag(ns.HINTS, "no-copy")})


@on_iq("set", ns.CARBONS, "enable")
@on_iq("set", ns.CARBONS, "disable")
def switch(domain: Domain, request: IqRequest) -> None:
    request.check_own()
    request.sender.wants_carbons = request.query.tag == ns.tag(ns.CARBONS, "enable")
    domain.resources.save(request.sender)


def copy_sent(domain: Domain, envelope: MessageEnvelope, sender: Resource) -> None:
    if envelope.sender != envelope.recipient:  # else the copy of what was received is enough
        _copy(domain, envelope, "sent", envelope.sender, [sender])


def copy_received(
    domain: Domain, envelope: MessageEnvelope, targets: list[Resource], sender: Resource | None
) -> list[Resource]:
    """Returns those who got a copy."""
    knowing = [*targets, sender] if sender else targets
    return _copy(domain, envelope, "received", envelope.recipient, knowing)


def copy_kept(
    domain: Domain, envelope: MessageEnvelope, targets: list[Resource], sender: Resource | None
) -> None:
    """A client that has sent no presence yet is about to get the message from the mailbox."""
    arriving = [other for other in domain.resources.of(envelope.recipient) if not other.presence]
    copy_received(domain, envelope, targets + arriving, sender)


def _copy(
    domain: Domain, envelope: MessageEnvelope, way: str, account: str, knowing: list[Resource]
) -> list[Resource]:
    others = [
        other
        for other in domain.resources.of(account)
        if other.wants_carbons and other not in knowing
    ]
    if not (others and _is_copied(envelope.stanza)):
        return []
    original = envelope.xml(domain.stanza_ids.element(envelope, account))
    copy = element(way, element("forwarded", original, xmlns=ns.FORWARD), xmlns=ns.CARBONS)
    domain.send_all(others, Stanza("message", envelope.stanza.type, payload=copy), account)
    return others


def _is_copied(message: Stanza) -> bool:
    return (message.type == "chat" or needs_a_reader(message)) and _NO_COPY.isdisjoint(message.tags)
