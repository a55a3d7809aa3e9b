"""Stores the banned addresses. Gateways poll the list, and get it only when it has changed."""

import hashlib
from dataclasses import astuple

from proto import networks
from proto.errors import Refusal
from proto.messages.address_bans import (
    AddressBan,
    AddressBanChanged,
    AddressBans,
    BanAddress,
    ListAddressBans,
    UnbanAddress,
)
from proto.messages.base import pack
from proto.messages.callers import Caller
from proto.messages.delivery import Done
from services.runtime.context import Context
from services.runtime.handlers import on_request

MOST_BANS = 10_000


class AddressBanStore:
    def __init__(self, context: Context) -> None:
        self._context, self._db = context, context.db
        self._listing: AddressBans | None = None

    @on_request(BanAddress)
    def ban(self, _: Caller, order: BanAddress) -> AddressBan:
        address, now = _normal(order.address), self._context.wall
        if len(self._in_force() - {address}) >= MOST_BANS:
            raise Refusal(
                "too-many-bans", "At most {most} addresses or ranges can be banned.", most=MOST_BANS
            )
        until = None if order.seconds is None else now + order.seconds
        ban = AddressBan(address, now, until, order.reason)
        self._remove(address)
        self._db.execute("INSERT INTO address_bans VALUES (?, ?, ?, ?)", astuple(ban))
        self._context.publish(AddressBanChanged(address, True, until))
        return ban

    @on_request(UnbanAddress)
    def unban(self, _: Caller, order: UnbanAddress) -> Done:
        address = _normal(order.address)
        if address not in self._in_force():
            raise Refusal("unknown-ban", "The list of bans has no {address}.", address=address)
        self._remove(address)
        self._context.publish(AddressBanChanged(address, False, None))
        return Done()

    @on_request(ListAddressBans)
    def list_bans(self, _: Caller, query: ListAddressBans) -> AddressBans:
        listing = self._list()
        return AddressBans(query.digest, None) if query.digest == listing.digest else listing

    def _list(self) -> AddressBans:
        if self._listing is None:
            rows = self._db.rows("SELECT * FROM address_bans ORDER BY created, address")
            bans = tuple(AddressBan(*row) for row in rows)
            # A digest and not a counter, which could repeat after a store has lost commits.
            self._listing = AddressBans(hashlib.sha256(pack(bans)).hexdigest(), bans)
        return self._listing

    def _in_force(self) -> set[str]:
        return {ban.address for ban in self._list().bans or () if ban.holds(self._context.wall)}

    def _remove(self, address: str) -> None:
        """The bans that have run out go with it."""
        self._listing = None
        self._db.execute(
            "DELETE FROM address_bans WHERE address = ? OR expires <= ?",
            (address, self._context.wall),
        )


def _normal(text: str) -> str:
    """A lone address stands for all that the per-address limits count as one."""
    try:
        host = None if "/" in text else networks.parse_host(text)
        network = networks.customer_of(host) if host else networks.parse_network(text)
    except ValueError:
        raise Refusal(
            "bad-address",
            "{typed} is neither an IP address nor a range such as 192.0.2.0/24.",
            typed=repr(text),
        ) from None
    # `2001:db8::7` alone would be read as its /64.
    return networks.written(network) if network.version == 4 else str(network)
