"""Private messages to or from a chess guest.

A guest has no address, mailbox or archive. So such a message goes only between opponents, reaches
only chess connections, and is never stored.
"""

from proto.errors import Refusal
from proto.messages.accounts import is_account
from proto.messages.chat import Listen, Said, Say
from proto.messages.delivery import Conn
from proto.text import jid, names
from services.chat.resources import Resources
from services.runtime.context import Context


class Guests:
    def __init__(self, context: Context, resources: Resources) -> None:
        self._context, self._resources = context, resources
        self.by_conn: dict[Conn, str] = {}
        self._by_name: dict[str, list[Conn]] = {}
        for conn, hello in context.connections.items():
            if isinstance(hello, Listen) and not is_account(hello.name):
                self.add(conn, hello.name)

    def add(self, conn: Conn, name: str) -> None:
        self.by_conn[conn] = name
        self._by_name.setdefault(name, []).append(conn)

    def remove(self, conn: Conn) -> None:
        name = self.by_conn.pop(conn)
        self._by_name[name].remove(conn)
        if not self._by_name[name]:
            del self._by_name[name]

    def note_registration(self, guest: str, address: str) -> None:
        sql = "INSERT INTO former_guests VALUES (?, ?) ON CONFLICT DO NOTHING"
        self._context.db.execute(sql, (address, names.key(guest)))

    def forget_registration(self, address: str) -> None:
        self._context.db.execute("DELETE FROM former_guests WHERE address = ?", (address,))

    def registered_as(self, guest: str) -> str | None:
        """The address of the account that a guest has become."""
        sql = "SELECT address FROM former_guests WHERE guest = ? ORDER BY address LIMIT 1"
        row = self._context.db.row(sql, (names.key(guest),))
        return row[0] if row else None

    def take_part_in(self, conn: Conn, said: Say) -> bool:
        return conn in self.by_conn or not is_account(said.to)

    def deliver(self, conn: Conn, said: Say) -> None:
        sender = self.by_conn.get(conn) or self._resources.by_conn[conn].name
        if not said.text.strip():
            raise Refusal("empty-message", "The message is empty.")
        accounts = self._context.accounts
        is_seen = said.player and accounts.may_see(sender, said.player)
        if not (is_seen and (listeners := self._chess_connections(said.player))):
            raise Refusal("player-offline", "{name} is not online.", name=said.to)
        if not said.is_opponent:
            raise Refusal("not-your-opponent", "A guest chats with opponents only.")
        if barrier := accounts.barrier(sender, said.player):
            raise barrier.refusal()
        self._context.tell_all(listeners, Said(sender, said.player, said.text))

    def _chess_connections(self, player: str) -> list[Conn]:
        if not is_account(player):
            return self._by_name.get(player, [])
        address = jid.parse(f"{names.key(player)}@{self._context.settings.domain}").bare
        return [each.conn for each in self._resources.of(address) if each.is_plain]
