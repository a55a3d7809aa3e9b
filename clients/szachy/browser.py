"""Finds a server's pages, and opens the board."""

import webbrowser
from urllib.parse import quote, urlencode, urlsplit

import click

from clients.szachy.address import Address
from clients.szachy.connection import Connection
from clients.szachy.errors import ClientError
from proto.text.controls import printable


async def pages_of(address: Address) -> str:
    """Asks the chess port, so that one address serves the console and the browser."""
    connection = await Connection.open(address)
    try:
        connection.send("about")
        about = await connection.receive()
        port, url = int(about.get("web-port", "0")), urlsplit(about.get("web-url", ""))
    except (OSError, ValueError):
        raise ClientError(f"{address} did not say where its pages are.") from None
    finally:
        connection.close()
    if not port:
        raise ClientError(f"{address} has no web pages. Play there with --console.")
    if url.scheme == "https" and url.hostname != "localhost":
        return url.geturl()  # the certificate is for that name, and a proxy may stand in front
    return f"{'https' if url.scheme == 'https' else 'http'}://{Address(address.host, port)}"


def board_url(pages: str, **parameters: str) -> str:
    return f"{pages}/#/chess?{urlencode(parameters, quote_via=quote, safe='@:')}".removesuffix("?")


def show(url: str) -> None:
    click.echo(f"Your board: {printable(url)}")
    if not webbrowser.open(url):
        click.echo("No browser opened. Go to that address yourself, or use --console.")
