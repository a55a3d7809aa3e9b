"""Who is connected. Each change is stored with the connection, so it outlives the worker."""

from collections.abc import Collection

from proto.messages.delivery import Conn
from proto.text.jid import Jid
from services.chat.rules.resource import Resource
from services.runtime.context import Context


class Resources:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.by_conn: dict[Conn, Resource] = {}
        self._by_account: dict[str, dict[str, Resource]] = {}
        for resource in context.saved_states(Resource).values():
            self._index(resource)

    def of(self, account: str) -> Collection[Resource]:
        resources = self._by_account.get(account)
        return resources.values() if resources else ()

    def available(self, *accounts: str) -> list[Resource]:
        return [found for account in accounts for found in self.of(account) if found.presence]

    def find(self, address: Jid) -> Resource | None:
        resources = self._by_account.get(address.bare)
        return resources.get(address.full) if resources else None

    def add(self, resource: Resource) -> None:
        self._index(resource)
        self.save(resource)

    def save(self, resource: Resource) -> None:
        if resource.conn in self.by_conn:
            self._context.save_state(resource.conn, resource)

    def remove(self, resource: Resource) -> None:
        del self.by_conn[resource.conn], self._by_account[resource.bare][resource.jid]
        if not self._by_account[resource.bare]:
            del self._by_account[resource.bare]

    def _index(self, resource: Resource) -> None:
        self.by_conn[resource.conn] = resource
        self._by_account.setdefault(resource.bare, {})[resource.jid] = resource
