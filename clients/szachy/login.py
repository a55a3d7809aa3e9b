"""The player's name and credentials on one server."""

from typing import IO

from clients.szachy.address import Address
from clients.szachy.connection import Connection
from clients.szachy.errors import ClientError
from clients.szachy.profile import Profile


class LoginRefused(ClientError):
    """Trying again will not help."""


class Login:
    """Enters with a password or as a guest, and from then on by token."""

    def __init__(self, request: str, name: str, password: str | None = None) -> None:
        self.name = name
        """As the server has it, once it has answered."""
        self._request, self._wanted, self._password = request, name, password
        self.host_secret: str | None = None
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
        if self._token:
            connection.send("login", token=self._token, host=self.host_secret)
            answer = await connection.receive()
        if not self._token or answer.get("code") == "bad-login":
            connection.send(
                self._request, name=self._wanted, password=self._password, host=self.host_secret
            )
            answer = await connection.receive()
        if answer.tag != "ok":
            kind = LoginRefused if answer.get("code") in ("bad-login", "banned") else ClientError
            raise kind(answer.text or "The server refused the login.")
        self.name, self._token = answer.get("name", ""), answer.get("token", "")
        if self._request == "register":
            self._request = "login"
        if self._file:
            self._file.truncate(0)
            print(self._token, file=self._file, flush=True)
