"""What every feature works with: the domain's state, and the ways to send."""

from collections.abc import Iterable
from typing import NamedTuple

from proto.errors import Refusal
from proto.messages.chat import Deliver, Resource, Said, Stanza
from proto.text.jid import Jid
from proto.wire.xml import Element
from proto.wire.xmpp import markup, ns, trees
from services.chat.resources import Resources
from services.chat.rules.labels import Labels
from services.chat.rules.letters import Letter
from services.chat.storage import moving
from services.chat.storage.archive import Archive
from services.chat.storage.documents import Documents
from services.chat.storage.mailboxes import Mailboxes
from services.chat.storage.rooms import Rooms
from services.chat.storage.rosters import Rosters
from services.runtime.context import Context


class Request(NamedTuple):
    """An IQ that the server itself answers."""

    sender: Resource
    to: Jid
    query: Element

    def check_own(self) -> None:
        if self.to.bare != self.sender.bare:
            raise Refusal("forbidden", "That belongs to someone else.")


class Domain:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.name = context.settings.domain
        self.rooms_name = f"rooms.{self.name}"
        moving.follow_domain(context.db, self.name)
        self.resources = Resources(context)
        self.rooms = Rooms(context.db, self.resources.by_conn)
        self.rosters = Rosters(context.db)
        self.archive = Archive(context.db)
        self.labels = Labels(self.archive.secret())
        self.mailboxes = Mailboxes(context.db)
        self.documents = Documents(context.db)

    def has_account(self, address: Jid) -> bool:
        if self.resources.of(address.bare):
            return True
        return address.domain == self.name and bool(self.context.names.account(address.local))

    def check_served(self, address: Jid) -> None:
        if address.domain not in (self.name, self.rooms_name):
            raise Refusal(
                "remote-server-not-found",
                f"Only addresses at {self.name} can be reached from here.",
            )

    def check_account(self, address: Jid) -> None:
        if not self.has_account(address):
            raise Refusal("unknown-player", f"There is no account {address.bare}.")

    def next_id(self) -> int:
        return self.archive.next_id(self.context.wall)

    def send_xml(self, resource: Resource, xml: str) -> None:
        if not resource.is_plain:
            self.context.tell(resource.conn, Deliver(xml.encode()))

    def send(self, resource: Resource, stanza: Stanza, sender: str, extra: str = "") -> None:
        self.send_xml(resource, markup.render(stanza, sender, resource.jid, extra))

    def send_all(
        self, resources: Iterable[Resource], stanza: Stanza, sender: str, extra: str = ""
    ) -> None:
        conns = dict.fromkeys(resource.conn for resource in resources if not resource.is_plain)
        if conns:
            self.context.tell_all(conns, markup.broadcast(stanza, sender, extra))

    def hand_over(
        self, resource: Resource, letter: Letter, *, is_only: bool, is_late: bool = False
    ) -> None:
        """Gives a letter to one of its recipient's resources, in the form that it reads.

        If it `is_only` for this resource, which may just have gone, the gateway can return it.
        """
        if not resource.is_plain:
            delay = markup.delay(letter.id, self.name) if is_late else ""
            mark = self.labels.mark(letter, letter.recipient)
            xml = letter.xml(mark + delay).encode()
            self.context.tell(resource.conn, Deliver(xml, letter.id if mark and is_only else 0))
        elif words := trees.of(letter.stanza).findtext(ns.BODY):
            sender = self.context.names.account(letter.sender.partition("@")[0]) or letter.sender
            stamp = markup.timestamp(letter.id, "seconds") if is_late else ""
            self.context.tell(resource.conn, Said(sender, resource.name, words, stamp))
