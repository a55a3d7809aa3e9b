"""Serves the feed of account changes: by posts to other services, and by a query to gateways."""

from proto.messages.account_feed import Changes, Follow, ReadChanges
from proto.messages.callers import Caller
from services.accounts.storage.feed import FeedStore
from services.runtime.context import Context
from services.runtime.handlers import on_post, on_request


class Feed:
    def __init__(self, context: Context, storage: FeedStore) -> None:
        self._context, self._storage = context, storage

    @on_request(ReadChanges)
    def read(self, _: Caller, query: ReadChanges) -> Changes:
        return self._storage.changes(query.after)

    @on_post(Follow)
    def follow(self, shard: str, post: Follow) -> None:
        page = self._storage.changes(post.after)
        page.probe = post.probe
        if page.accounts:
            self._storage.remove_follower(shard)
        else:
            self._storage.add_follower(shard, post.after)
        if page.accounts or post.probe:
            self._context.post(shard, page)

    def notify(self) -> None:
        """Call it after each change. A follower gets nothing more until it asks again."""
        for shard, revision in self._storage.followers():
            self.follow(shard, Follow(revision))
