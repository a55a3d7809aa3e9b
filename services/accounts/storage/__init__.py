"""The service's tables."""

from services.accounts.storage.accounts import AccountStore
from services.accounts.storage.action_log import ActionLog
from services.accounts.storage.blocks import BlockStore
from services.accounts.storage.codes import CodeStore
from services.accounts.storage.feed import FeedStore
from services.accounts.storage.groups import GroupStore
from services.accounts.storage.issuer import Issuer
from services.accounts.storage.reports import ReportStore
from services.runtime.database import Database


class Storage:
    def __init__(self, db: Database) -> None:
        self.issuer = Issuer(db)
        self.accounts = AccountStore(db)
        self.feed = FeedStore(db)
        self.groups = GroupStore(db)
        self.codes = CodeStore(db)
        self.blocks = BlockStore(db)
        self.reports = ReportStore(db)
        self.log = ActionLog(db)
