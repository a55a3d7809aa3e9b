"""The block list (XEP-0191). Nobody can be blocked, but some clients ask for it all the same."""

from proto.wire.xmpp import ns
from proto.wire.xmpp.markup import element
from services.chat.domain import Domain
from services.chat.iq_handlers import IqRequest, on_iq


@on_iq("get", ns.BLOCKING, "blocklist")
def read(_domain: Domain, request: IqRequest) -> str:
    request.check_own()
    return element("blocklist", xmlns=ns.BLOCKING)
