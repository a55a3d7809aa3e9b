"""Searching the archive of one's account or of a room (XEP-0313), by pages (XEP-0059)."""

from proto.errors import Refusal
from proto.messages.chat import Stanza
from proto.text import jid
from proto.text.jid import Jid
from proto.wire.xml import Element
from proto.wire.xmpp import ns
from proto.wire.xmpp.markup import delay, element
from services.chat.domain import Domain
from services.chat.iq_handlers import At, IqRequest, on_iq
from services.chat.muc import visibility
from services.chat.rules import limits
from services.chat.rules.pages import ArchivePage
from services.chat.storage.archive import Search
from services.chat.xeps import forms

_FIELDS = {"with": "jid-single", "start": "text-single", "end": "text-single"}
_USUAL_PAGE = 50
_LONGEST_QUERY_ID = 200  # each result repeats it


@on_iq("get", ns.MAM, "query", At.ACCOUNT_OR_SERVER | At.ROOM)
def form(_domain: Domain, _request: IqRequest) -> str:
    fields = (forms.field(name, kind) for name, kind in _FIELDS.items())
    return element("query", forms.form("form", ns.MAM, *fields), xmlns=ns.MAM)


@on_iq("set", ns.MAM, "query")
def search_account(domain: Domain, request: IqRequest) -> str:
    request.check_own()
    search = _search(domain, request, Search(request.sender.bare, _USUAL_PAGE))
    return _answer(domain, request, search.owner, ArchivePage(*domain.erasures.page(search)))


@on_iq("set", ns.MAM, "query", At.ROOM)
def search_room(domain: Domain, request: IqRequest) -> str:
    room = visibility.get_room(domain, request.sender, request.to.bare)
    search = _search(domain, request, Search(room.address, _USUAL_PAGE, after=room.since))
    return _answer(domain, request, room.address, visibility.page(domain, request.sender, search))


def _search(domain: Domain, request: IqRequest, search: Search) -> Search:
    if len(request.query.get("queryid", "")) > _LONGEST_QUERY_ID:
        raise Refusal("not-acceptable", "The queryid is too long.")
    _filter(domain, search, forms.values(request.query))
    if (paging := request.query.find(ns.tag(ns.RSM, "set"))) is not None:
        _turn_to_page(domain, search, paging)
    return search


def _answer(domain: Domain, request: IqRequest, owner: str, found: ArchivePage) -> str:
    envelopes, query_id = found.envelopes, request.query.get("queryid", "")
    stanza_ids = [domain.stanza_ids.of(envelope.id) for envelope in envelopes]
    for envelope, stanza_id in zip(envelopes, stanza_ids, strict=True):
        forwarded = element("forwarded", delay(envelope.id), envelope.xml(), xmlns=ns.FORWARD)
        result = element("result", forwarded, xmlns=ns.MAM, queryid=query_id, id=stanza_id)
        domain.send(request.sender, Stanza("message", payload=result), owner)
    if found.reached:
        stanza_ids = [domain.stanza_ids.of(found.reached)]
    ends = f"<first>{stanza_ids[0]}</first><last>{stanza_ids[-1]}</last>" if stanza_ids else ""
    page = element("set", ends, xmlns=ns.RSM)
    return element("fin", page, xmlns=ns.MAM, complete="true" if found.is_complete else "")


def _filter(domain: Domain, search: Search, fields: dict[str, str]) -> None:
    if fields.keys() - _FIELDS.keys():
        raise Refusal(
            "feature-not-implemented", "The filters are: {filters}.", filters=", ".join(_FIELDS)
        )
    if peer := fields.get("with"):
        _filter_by_peer(domain, search, jid.parse(peer))
    if start := fields.get("start"):
        search.after = max(search.after, forms.microseconds(start) - 1)
    if end := fields.get("end"):
        search.before = forms.microseconds(end) + 1


def _filter_by_peer(domain: Domain, search: Search, peer: Jid) -> None:
    if jid.parse(search.owner).domain != domain.rooms_name:
        search.peer = peer.bare
    elif peer.bare == search.owner:
        search.nick = peer.resource
    else:
        raise Refusal(
            "feature-not-implemented", "Name the author as {room}/nick.", room=search.owner
        )


def _turn_to_page(domain: Domain, search: Search, paging: Element) -> None:
    def known(stanza_id: str) -> int:
        if (id := domain.stanza_ids.read(stanza_id.strip())) and domain.archive.has(
            search.owner, id
        ):
            return id
        raise Refusal("item-not-found", "The archive has no message with that id.")

    if paging.find(ns.tag(ns.RSM, "index")) is not None:
        raise Refusal("feature-not-implemented", "Ask for a page with <after/> or <before/>.")
    most, after, before = (
        paging.findtext(ns.tag(ns.RSM, name)) for name in ("max", "after", "before")
    )
    if most:
        search.most = min(forms.number(most), limits.PAGE_MESSAGES)
    if after:
        search.after = max(search.after, known(after))
    if before:
        search.before = min(search.before, known(before))
    search.is_from_end = before is not None
