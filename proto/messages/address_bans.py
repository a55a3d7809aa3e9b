"""Bans of network addresses. The accounts service stores them, and each gateway enforces them."""

from proto.messages.base import Event, Message, Order, Query, message
from proto.messages.delivery import Done
from proto.messages.public import public


@public("address created until reason")
@message("accounts.AddressBan")
class AddressBan(Message):
    address: str
    """One address or a range, in its normal form."""
    created: float
    until: float | None
    reason: str

    def holds(self, now: float) -> bool:
        return self.until is None or now < self.until


@message("accounts.BanAddress")
class BanAddress(Order[AddressBan]):
    """It replaces an earlier ban of the same address."""

    address: str
    seconds: float | None = None
    reason: str = ""


@message("accounts.UnbanAddress")
class UnbanAddress(Order[Done]):
    address: str


@message("accounts.AddressBans")
class AddressBans(Message):
    digest: str
    bans: tuple[AddressBan, ...] | None
    """None if the asker has this digest already. Some may have run out."""


@message("accounts.ListAddressBans")
class ListAddressBans(Query[AddressBans]):
    digest: str = ""


@public("address banned until")
@message("accounts.AddressBanChanged")
class AddressBanChanged(Event):
    topic = "address.ban"
    address: str
    banned: bool
    until: float | None
