"""Messages for someone who is away (XEP-0160)."""

from collections.abc import Iterable
from contextlib import suppress

from proto.errors import Refusal
from proto.messages.delivery import Conn, More
from proto.wire.xmpp import ns, trees
from services.chat.domain import Domain
from services.chat.rules.envelopes import MessageEnvelope, is_worth_keeping
from services.chat.rules.resource import Resource
from services.runtime.handlers import on_message

_DELAYS = frozenset({ns.tag(ns.DELAY, "delay")})
"""A message has one at most (XEP-0203), so the sender's makes way for the server's."""


def keep(domain: Domain, envelope: MessageEnvelope, *, is_notice: bool) -> bool:
    if is_kept := is_worth_keeping(envelope.stanza):
        domain.mailboxes.put(envelope, is_notice=is_notice)
    return is_kept


def send_page(domain: Domain, resource: Resource) -> None:
    envelopes, has_more = domain.mailboxes.take_page(
        resource.bare, with_notices=not resource.is_plain
    )
    for envelope in envelopes:
        undated = envelope._replace(stanza=trees.without(envelope.stanza, _DELAYS))
        domain.send_message(resource, undated, is_only=True, is_late=True)
    if has_more:
        domain.context.tell(resource.conn, More())
    _set_catching_up(domain, resource, has_more)


@on_message(More)
def _page_read(domain: Domain, conn: Conn, _more: More) -> None:
    resource = domain.resources.by_conn[conn]
    if resource.is_catching_up:
        send_page(domain, resource)


def pass_on(domain: Domain, resource: Resource) -> None:
    """The resource reads no more. If it was in the middle, another of the account's goes on."""
    if resource.is_catching_up:
        _set_catching_up(domain, resource, False)
        _find_reader(domain, resource.bare)


def take_back(domain: Domain, account: str, ids: Iterable[int]) -> None:
    """Letters that were sent to a connection just as it went are offline messages after all."""
    for id in ids:
        if domain.archive.has(account, id):
            envelope = domain.archive.envelope(id)
            with suppress(Refusal):  # the mailbox is full, but the archive has it
                domain.mailboxes.put(envelope, is_notice=not envelope.resource)
    _find_reader(domain, account)


def _find_reader(domain: Domain, account: str) -> None:
    readers = [found for found in domain.resources.available(account) if found.priority >= 0]
    if readers and not any(reader.is_catching_up for reader in readers):
        send_page(domain, max(readers, key=lambda reader: (not reader.is_plain, reader.priority)))


def _set_catching_up(domain: Domain, resource: Resource, is_catching_up: bool) -> None:
    if resource.is_catching_up != is_catching_up:
        resource.is_catching_up = is_catching_up
        domain.resources.save(resource)
