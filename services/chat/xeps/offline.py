"""Messages for someone who is away (XEP-0160)."""

from collections.abc import Iterable
from contextlib import suppress

from proto.errors import Refusal
from proto.messages.chat import Resource
from proto.messages.delivery import More
from proto.wire.xmpp import ns, trees
from services.chat.domain import Domain
from services.chat.rules.letters import Letter, is_worth_keeping

_DELAYS = frozenset({ns.tag(ns.DELAY, "delay")})
"""A message has one at most (XEP-0203), so the sender's makes way for the server's."""


def keep(domain: Domain, letter: Letter, *, is_notice: bool) -> bool:
    if is_kept := is_worth_keeping(letter.stanza):
        domain.mailboxes.put(letter, is_notice=is_notice)
    return is_kept


def send_page(domain: Domain, resource: Resource) -> None:
    letters, has_more = domain.mailboxes.take_page(
        resource.bare, with_notices=not resource.is_plain
    )
    for letter in letters:
        undated = letter._replace(stanza=trees.without(letter.stanza, _DELAYS))
        domain.hand_over(resource, undated, is_only=True, is_late=True)
    if has_more:
        domain.context.tell(resource.conn, More())
    _set_catching_up(domain, resource, has_more)


def pass_on(domain: Domain, resource: Resource) -> None:
    """The resource reads no more. If it was in the middle, another of the account's goes on."""
    if resource.is_catching_up:
        _set_catching_up(domain, resource, False)
        _find_reader(domain, resource.bare)


def take_back(domain: Domain, account: str, ids: Iterable[int]) -> None:
    """Letters that were sent to a connection just as it went are offline messages after all."""
    for id in ids:
        if domain.archive.has(account, id):
            letter = domain.archive.letter(id)
            with suppress(Refusal):  # the mailbox is full, but the archive has it
                domain.mailboxes.put(letter, is_notice=not letter.resource)
    _find_reader(domain, account)


def _find_reader(domain: Domain, account: str) -> None:
    readers = [found for found in domain.resources.available(account) if found.priority >= 0]
    if readers and not any(reader.is_catching_up for reader in readers):
        send_page(domain, max(readers, key=lambda reader: (not reader.is_plain, reader.priority)))


def _set_catching_up(domain: Domain, resource: Resource, is_catching_up: bool) -> None:
    if resource.is_catching_up != is_catching_up:
        resource.is_catching_up = is_catching_up
        domain.resources.save(resource)
