"""The one row of secrets and counters."""

import secrets

from services.runtime.database import Database


class Issuer:
    def __init__(self, db: Database) -> None:
        self._db = db
        if db.row("SELECT 1 FROM issuer") is None:
            db.execute(
                "INSERT INTO issuer (secret, last_login, legacy_guest_secret) VALUES (?, 0, ?)",
                (secrets.token_bytes(32), b""),
            )
        self.secret: bytes = db.rows("SELECT secret FROM issuer")[0][0]

    def next_id(self, now: float) -> int:
        """For an account or a group."""
        number = after(self._db.rows("SELECT last_id FROM issuer")[0][0], now)
        self._db.execute("UPDATE issuer SET last_id = ?", (number,))
        return number

    def next_login(self) -> int:
        self._db.execute("UPDATE issuer SET last_login = last_login + 1")
        return int(self._db.rows("SELECT last_login FROM issuer")[0][0])

    def legacy_guest_secret(self) -> bytes | None:
        """None until chess has handed it over, and empty if there is none."""
        secret: bytes | None = self._db.rows("SELECT legacy_guest_secret FROM issuer")[0][0]
        return secret

    def set_legacy_guest_secret(self, secret: bytes) -> None:
        self._db.execute("UPDATE issuer SET legacy_guest_secret = ?", (secret,))


def after(last: int, now: float) -> int:
    """At least the time in milliseconds, so that a restored backup hands out no number again."""
    return max(last + 1, int(now * 1000))
