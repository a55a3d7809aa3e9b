"""The player's name and credentials on one server."""

import os
import re
from typing import IO

from clients.szachy.address import Address
from clients.szachy.connection import Connection
from clients.szachy.errors import ClientError
from clients.szachy.profile import Profile
from proto.text.wording import language_of
from proto.wire.xml import Element

_LOCALE_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
"""In gettext's order."""
_FINAL = "bad-login", "banned", "guests-closed", "registration-closed"


def _language() -> str:
    """The user's, in which the server words its refusals: `pl` for `pl_PL.UTF-8`."""
    locale = next(filter(None, map(os.environ.get, _LOCALE_VARIABLES)), "")
    return language_of(re.split("[_.:@]", locale)[0])


class LoginRefused(ClientError):
    """Trying again will not help."""


class Login:
    """Enters with a password or as a guest, and from then on by token."""

    def __init__(self, request: str, name: str, password: str | None = None) -> None:
        self.name = name
        """As the server has it, once it has answered."""
        self._request, self._wanted, self._password = request, name, password
        self.host_secret: str | None = None
        self.joining_code: str | None = None
        self._token = ""
        self._file: IO[str] | None = None

    def recall(self, profile: Profile, address: Address) -> None:
        """A guest comes back as the same guest, and so finds the games in play."""
        if self._request == "guest":
            self._file = profile.claim_token(f"{self._wanted}@{address}")
            self._token = self._file.read().strip() if self._file else ""

    def as_guest(self) -> "Login":
        return Login("guest", self._wanted)

    async def enter(self, connection: Connection) -> None:
        common = {"host": self.host_secret, "lang": _language()}
        if self._token:
            connection.send("login", token=self._token, **common)
            answer = await connection.receive()
        if not self._token or answer.get("code") == "bad-login":
            code = self.joining_code if self._request == "register" else None
            connection.send(
                self._request, name=self._wanted, password=self._password, code=code, **common
            )
            answer = await connection.receive()
        if answer.tag != "ok":
            kind = LoginRefused if answer.get("code") in _FINAL else ClientError
            raise kind(answer.text or "The server refused the login.")
        self._take(answer)

    def changed(self, ok: Element, password: str) -> None:
        """A new password has been set, or this guest has registered and so is a guest no more."""
        if self._file:
            self._file.truncate(0)
            self._file.close()
            self._file = None
        self._take(ok)
        self._request, self._wanted, self._password = "login", self.name, password

    def _take(self, ok: Element) -> None:
        self.name, self._token = ok.get("name", ""), ok.get("token", "")
        if self._request == "register":
            self._request = "login"
        if self._file:
            self._file.truncate(0)
            print(self._token, file=self._file, flush=True)
