"""Changes block lists. The other services enforce them, from the feed."""

from proto.errors import Refusal
from proto.messages.accounts import GUEST_MARK
from proto.messages.callers import Caller, Role
from proto.messages.delivery import Refused
from proto.messages.own_account import (
    MOST_BLOCKS,
    Block,
    Blocks,
    BlocksChanged,
    ChangeBlocks,
    Unblock,
)
from proto.text import jid, names
from services.accounts.part import Part
from services.accounts.rules import texts
from services.accounts.storage.blocks import Entry
from services.runtime.handlers import on_post, on_request

_LONGEST_ENTRY = 256


class Blocking(Part):
    @on_request(Block, Unblock, who=Role.ACCOUNT)
    def for_caller(self, caller: Caller, order: Block | Unblock) -> Blocks:
        return self._change(caller.account, order)

    @on_post(ChangeBlocks)
    def for_shard(self, shard: str, post: ChangeBlocks) -> None:
        outcome: Blocks | Refused
        try:
            outcome = self._change(post.account, post.change)
        except Refusal as refusal:
            outcome = Refused.of(refusal)
        self.context.post(shard, BlocksChanged(post.ticket, outcome))

    def _change(self, owner: int, order: Block | Unblock) -> Blocks:
        account = self.own(owner)
        _require_few(len(order.names) + len(order.addresses))
        named = {Entry(False, names.key(name)) for name in order.names}
        given = named | {self._entry(address) for address in order.addresses}
        before = self.storage.blocks.entries(owner)
        if isinstance(order, Unblock):
            after = set() if order.everyone else before - given
        else:
            for name in order.names:
                self._require_somebody(name)
            if Entry(False, account.key) in given:
                raise Refusal("bad-request", "You cannot block yourself.")
            after = before | given
            _require_few(len(after))
        if after != before:
            self.storage.blocks.save(owner, after)
            self.changes.revise(owner)
            self.feed.notify()
        return self.storage.blocks.listing(owner)

    def _entry(self, text: str) -> Entry:
        texts.line(text, "addresses", _LONGEST_ENTRY)
        address = jid.parse(text.strip())
        if address.local and address.domain == self.context.settings.domain:
            return Entry(True, address.full) if address.resource else Entry(False, address.local)
        return Entry(True, address.full)

    def _require_somebody(self, name: str) -> None:
        """Guests are stored nowhere, so any name of their form will do."""
        parts = name.split(GUEST_MARK)
        if len(parts) != 2 or not all(map(names.is_valid, parts)):
            self.storage.accounts.existing(name)


def _require_few(entries: int) -> None:
    if entries > MOST_BLOCKS:
        raise Refusal("too-many-blocks", "A block list holds {most} entries.", most=MOST_BLOCKS)
