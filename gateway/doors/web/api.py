"""`GET /api/<route>` for each query that declares a route.

The query's fields are the URL's parameters, and the answer's fields are the JSON's.
"""

import asyncio
import dataclasses
import re
from collections.abc import Mapping
from functools import partial
from typing import Any

from aiohttp import web

from gateway.state import Gateway
from proto.errors import Refusal
from proto.messages.base import Query, kinds
from proto.messages.public import public_fields, view
from proto.text.wording import language_of

_PATIENCE = 5.0


def routes(gateway: Gateway) -> list[web.RouteDef]:
    async def answer(kind: type[Query[Any]], shard: str, request: web.Request) -> web.Response:
        try:
            async with asyncio.timeout(_PATIENCE):
                found = await gateway.bus.ask(shard, _query(kind, request.query))
        except TimeoutError:
            return error_response(
                request, Refusal("unavailable", f"The {shard} service is not answering.")
            )
        except Refusal as refusal:
            return error_response(request, refusal)
        return web.json_response(view(found))

    return [
        web.get(f"/api/{kind.route}", partial(answer, kind, kind.route.partition("/")[0]))
        for kind in kinds(Query)
        if kind.route
    ]


def _query(kind: type[Any], parameters: Mapping[str, str]) -> Query[Any]:
    values: dict[str, int | str] = {}
    for field in dataclasses.fields(kind):
        if field.name not in public_fields(kind):
            continue
        text = parameters.get(field.name)
        if text is None:
            if field.default is dataclasses.MISSING:
                raise Refusal("bad-request", f"The parameter {field.name} is required.")
        elif field.type in (int, int | None):
            if not re.fullmatch("[0-9]{1,18}", text):
                raise Refusal("bad-request", f"The parameter {field.name} must be a whole number.")
            values[field.name] = int(text)
        elif text.isprintable():
            values[field.name] = text
        else:
            raise Refusal("bad-request", f"The parameter {field.name} must be plain text.")
    query: Query[Any] = kind(**values)
    return query


def error_response(request: web.Request, refusal: Refusal) -> web.Response:
    """In the language that the request names first."""
    language = language_of(re.split("[,;]", request.headers.get("Accept-Language", ""))[0])
    usual = 404 if refusal.code.startswith("unknown-") else 400
    status = {"unavailable": 503, "internal-error": 500}.get(refusal.code, usual)
    return web.json_response(
        {"error": refusal.code, "text": refusal.worded(language)}, status=status
    )
