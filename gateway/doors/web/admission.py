"""The first check of each request: whose it is, and whether that address may come in."""

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from gateway import banned_addresses
from gateway.doors.web import api
from gateway.doors.web.http_connection import MOST_PER_ADDRESS, TOO_MANY
from gateway.doors.web.proxies import Proxies
from gateway.limits import Addresses
from gateway.state import Gateway
from proto.text.wording import LANGUAGES


def middleware(gateway: Gateway, proxies: Proxies, addresses: Addresses) -> Middleware:
    """Every later handler finds the client's address in `request.remote`."""

    @web.middleware
    async def admit(request: web.Request, handler: Handler) -> web.StreamResponse:
        is_proxied = proxies.trusts(request.remote or "")
        request = proxies.resolve(request)
        if (request.remote or "") in gateway.banned_addresses:
            return _banned(request)
        if not is_proxied:
            return await handler(request)
        # A proxy's connections are shared, so each request in progress counts as a connection.
        usage = addresses.of(request.remote or "").usage
        if gateway.settings.rate_limit and usage.connections >= MOST_PER_ADDRESS:
            raise web.HTTPTooManyRequests(text=TOO_MANY)
        usage.connections += 1
        try:
            return await handler(request)
        finally:
            usage.connections -= 1

    return admit


def _banned(request: web.Request) -> web.Response:
    refusal = banned_addresses.REFUSAL
    if request.path.startswith("/api/"):
        return api.error_response(request, refusal, 403)
    return web.Response(status=403, text="".join(f"{refusal.worded(one)}\n" for one in LANGUAGES))
