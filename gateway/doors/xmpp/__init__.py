"""Jabber's door: the stream, TLS and SASL. The chat service routes all that follows."""

import socket

from gateway.doors import Door, tcp
from gateway.doors.xmpp.over_tcp import TcpSession
from gateway.doors.xmpp.over_websocket import WebSocketSession
from gateway.state import Gateway
from proto.messages import accounts, chat
from proto.settings import DEFAULT_PORTS


async def _open(gateway: Gateway, listener: socket.socket) -> object:
    certificate = gateway.certificate
    return await tcp(lambda shared: TcpSession(shared, certificate))(gateway, listener)


DOOR = Door(
    "Jabber",
    DEFAULT_PORTS["xmpp"],
    "any Jabber client, as name@{domain} at {host}:{port}",
    (accounts.SHARD, chat.SHARD),
    _open,
    in_browser=WebSocketSession,
)
