"""The block list (XEP-0191). The accounts service keeps it, and its feed brings each change."""

from contextlib import suppress

from proto.errors import Refusal
from proto.messages import accounts
from proto.messages.account_feed import Account
from proto.messages.chat import BlockRequest, Stanza
from proto.messages.delivery import Refused
from proto.messages.own_account import Block, BlocksChanged, ChangeBlocks, Unblock
from proto.text import jid
from proto.wire.xmpp import errors, ns
from proto.wire.xmpp.markup import element
from services.chat.domain import Domain
from services.chat.iq_handlers import Answered, IqRequest, on_iq
from services.runtime.handlers import on_alarm, on_post

_CONDITIONS = {
    "too-many-blocks": "policy-violation",
    "unknown-player": "item-not-found",
}


@on_iq("get", ns.BLOCKING, "blocklist")
def read(domain: Domain, request: IqRequest) -> str:
    blocked = _addresses(domain, _account(domain, request))
    if not request.sender.wants_blocks:
        request.sender.wants_blocks = True
        domain.resources.save(request.sender)
    return _listing("blocklist", blocked)


@on_iq("set", ns.BLOCKING, "block")
@on_iq("set", ns.BLOCKING, "unblock")
def change(domain: Domain, request: IqRequest) -> Answered:
    account, sender = _account(domain, request), request.sender
    written = [item.get("jid") for item in request.query.iterfind(ns.tag(ns.BLOCKING, "item"))]
    is_block = request.query.tag == ns.tag(ns.BLOCKING, "block")
    # An `<unblock/>` with only a misspelt item must not pass for "unblock everyone".
    if None in written or (not written and (is_block or len(request.query))):
        raise Refusal("bad-request", "Name each address in an item, as its jid.")
    addresses = tuple(dict.fromkeys(jid.parse(each or "").full for each in written))
    order = Block((), addresses) if is_block else Unblock((), addresses, everyone=not addresses)
    if not addresses:
        sender.is_unblocking_all = True
        domain.resources.save(sender)
    ticket = BlockRequest(sender.conn, request.id, request.answer_from, request.language)
    domain.context.post(accounts.SHARD, ChangeBlocks(account.id, order, ticket))
    return Answered.LATER


@on_post(BlocksChanged)
def _hear_outcome(domain: Domain, _source: str, changed: BlocksChanged) -> None:
    ticket = changed.ticket
    assert isinstance(ticket, BlockRequest)
    if isinstance(changed.outcome, Refused):
        refusal = changed.outcome.refusal()
        refusal.code = _CONDITIONS.get(refusal.code, refusal.code)
        request = Stanza("iq", id=ticket.id)
        _answer(domain, ticket, errors.stanza_error(request, refusal, ticket.language))
    else:  # by an alarm, because a post that waited for the feed would hold up the feed itself
        domain.context.set_alarm(f"blocks-{domain.next_id()}", 0.0, ticket)


@on_alarm(BlockRequest)
def _confirm(domain: Domain, ticket: BlockRequest) -> None:
    with suppress(Refusal):  # the change is stored, even if its news is late
        domain.context.accounts.catch_up()  # so that it is in force when the client hears
    _answer(domain, ticket, Stanza("iq", "result", ticket.id))


def _answer(domain: Domain, ticket: BlockRequest, answer: Stanza) -> None:
    if resource := domain.resources.by_conn.get(ticket.conn):
        if resource.is_unblocking_all:
            resource.is_unblocking_all = False
            domain.resources.save(resource)
        domain.send(resource, answer, ticket.answer_from)


def push_changes(domain: Domain, before: Account, after: Account) -> None:
    """To the resources that have read the list, wherever it was changed."""
    resources = domain.resources.of(domain.contacts.address(after.name))
    old, new = _addresses(domain, before), _addresses(domain, after)
    is_cleared = not new and any(each.is_unblocking_all for each in resources)
    for tag, changed in (("unblock", old - new), ("block", new - old)):
        if changed:
            payload = _listing(tag, set() if is_cleared else changed)
            push = Stanza("iq", "set", f"push-{domain.next_id()}", payload=payload)
            domain.send_all((each for each in resources if each.wants_blocks), push, "")


def _account(domain: Domain, request: IqRequest) -> Account:
    request.check_own()
    if account := domain.context.accounts.look_up(request.sender.name):
        return account
    raise Refusal("forbidden", "You may not do that.")


def _addresses(domain: Domain, account: Account) -> set[str]:
    return {*map(domain.contacts.address, account.blocked_names), *account.blocked_addresses}


def _listing(tag: str, addresses: set[str]) -> str:
    items = (element("item", jid=address) for address in sorted(addresses))
    return element(tag, *items, xmlns=ns.BLOCKING)
