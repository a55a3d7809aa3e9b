"""Searching the archive of one's account or of a room (XEP-0313), by pages (XEP-0059)."""

from proto.errors import Refusal
from proto.messages.chat import Stanza
from proto.text import jid
from proto.text.jid import Jid
from proto.wire.xml import Element
from proto.wire.xmpp import ns
from proto.wire.xmpp.markup import delay, element
from services.chat.domain import Domain, Request
from services.chat.rules import limits
from services.chat.storage.archive import Search
from services.chat.xeps import forms

_FIELDS = {"with": "jid-single", "start": "text-single", "end": "text-single"}
_USUAL_PAGE = 50
_LONGEST_QUERY_ID = 200  # each result repeats it


def form(_domain: Domain, _request: Request) -> str:
    fields = (forms.field(name, kind) for name, kind in _FIELDS.items())
    return element("query", forms.form("form", ns.MAM, *fields), xmlns=ns.MAM)


def search_account(domain: Domain, request: Request) -> str:
    request.check_own()
    return _answer(domain, request, Search(request.sender.bare, _USUAL_PAGE))


def search_room(domain: Domain, request: Request) -> str:
    room = domain.rooms.get(request.to.bare)
    return _answer(domain, request, Search(room.address, _USUAL_PAGE, after=room.since))


def _answer(domain: Domain, request: Request, search: Search) -> str:
    query_id = request.query.get("queryid", "")
    if len(query_id) > _LONGEST_QUERY_ID:
        raise Refusal("not-acceptable", "The queryid is too long.")
    _filter(domain, search, forms.values(request.query))
    if (paging := request.query.find(ns.tag(ns.RSM, "set"))) is not None:
        _turn_to_page(domain, search, paging)
    letters, is_complete = domain.archive.page(search)
    labels = [domain.labels.of(letter.id) for letter in letters]
    for letter, label in zip(letters, labels, strict=True):
        forwarded = element("forwarded", delay(letter.id), letter.xml(), xmlns=ns.FORWARD)
        result = element("result", forwarded, xmlns=ns.MAM, queryid=query_id, id=label)
        domain.send(request.sender, Stanza("message", payload=result), search.owner)
    ends = f"<first>{labels[0]}</first><last>{labels[-1]}</last>" if letters else ""
    page = element("set", ends, xmlns=ns.RSM)
    return element("fin", page, xmlns=ns.MAM, complete="true" if is_complete else "")


def _filter(domain: Domain, search: Search, fields: dict[str, str]) -> None:
    if fields.keys() - _FIELDS.keys():
        raise Refusal("feature-not-implemented", f"The filters are: {', '.join(_FIELDS)}.")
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
        raise Refusal("feature-not-implemented", f"Name the author as {search.owner}/nick.")


def _turn_to_page(domain: Domain, search: Search, paging: Element) -> None:
    def known(label: str) -> int:
        if (id := domain.labels.read(label.strip())) and domain.archive.has(search.owner, id):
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
