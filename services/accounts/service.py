"""Puts the parts of the accounts service together."""

from pathlib import Path

from proto.messages.accounts import SHARD
from proto.settings import Settings
from services.accounts.address_bans import AddressBanStore
from services.accounts.blocking import Blocking
from services.accounts.class_import import ClassImport
from services.accounts.feed import Feed
from services.accounts.groups import Grouping
from services.accounts.guests import Guests
from services.accounts.logins import Logins
from services.accounts.moderation import Moderation
from services.accounts.own_account import OwnAccount
from services.accounts.registration import Registration
from services.accounts.reports import Reporting
from services.accounts.storage import Storage
from services.runtime.context import Context
from services.runtime.service import Plan, Service


class Accounts(Service):
    checks_before_changing = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        storage = Storage(context.db)
        feed, guests = Feed(context, storage.feed), Guests(context, storage)
        for part in (feed, guests, Logins(context, storage, guests), AddressBanStore(context)):
            context.handlers.add(part)
        parts = Registration, OwnAccount, Blocking, Reporting, Moderation, Grouping, ClassImport
        for kind in parts:
            context.handlers.add(kind(context, storage, feed))


def plan(_: Settings) -> Plan:
    # A class logs in from one address, so logins have limits of their own in place of quotas.
    migrations = Path(__file__).with_name("migrations")
    return Plan(SHARD, migrations, [SHARD], Accounts, counts_storage=True, is_paced=False)
