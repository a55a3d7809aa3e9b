"""The accounts' tables."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass

from proto.messages.accounts import Listed
from proto.text import names
from services.accounts.rules.passwords import Verifier
from services.runtime.database import Database

_PAGE = 500


@dataclass(frozen=True)
class Account:
    id: int
    key: str
    name: str
    verifier: Verifier
    generation: int
    is_banned: bool
    has_legacy_tokens: bool
    """Whether it had this name in release 0.1, whose tokens are bound to no id."""


class Storage:
    def __init__(self, db: Database) -> None:
        self._db = db
        if db.row("SELECT 1 FROM issuer") is None:
            db.execute(
                "INSERT INTO issuer (secret, last_login, legacy_guest_secret) VALUES (?, 0, ?)",
                (secrets.token_bytes(32), b""),
            )
        self.secret: bytes = db.rows("SELECT secret FROM issuer")[0][0]

    def find(self, name: str) -> Account | None:
        if not names.is_valid(name):
            return None
        row = self._db.row(
            "SELECT id, key, name, generation, banned, legacy_key,"
            " salt, stored_key, server_key, iterations"
            " FROM accounts JOIN names USING (key) WHERE key = ?",
            (names.key(name),),
        )
        if row is None:
            return None
        number, key, shown, generation, banned, legacy_key, *verifier = row
        return Account(
            number, key, shown, Verifier(*verifier), generation, bool(banned), legacy_key == key
        )

    def add(self, name: str, verifier: Verifier, now: float) -> None:
        key = names.key(name)
        self._db.execute("INSERT INTO names VALUES (?, ?)", (key, name))
        self._db.execute(
            "INSERT INTO accounts"
            " (id, key, salt, stored_key, server_key, iterations, generation, banned, created)"
            " VALUES (?, ?, ?, ?, ?, ?, 0, 0, ?)",
            (self._next("last_id", now), key, *verifier, now),
        )

    def _next(self, counter: str, now: float) -> int:
        """At least the time in milliseconds, so that a restored backup repeats no number."""
        last: int = self._db.rows(f"SELECT {counter} FROM issuer")[0][0]
        number = max(last + 1, int(now * 1000))
        self._db.execute(f"UPDATE issuer SET {counter} = ?", (number,))
        return number

    def set_verifier(self, account: Account, verifier: Verifier) -> None:
        self._db.execute(
            "UPDATE accounts SET salt = ?, stored_key = ?, server_key = ?, iterations = ?,"
            " generation = generation + 1 WHERE key = ?",
            (*verifier, account.key),
        )

    def set_ban(self, account: Account, is_banned: bool) -> None:
        self._db.execute(
            "UPDATE accounts SET banned = ?, generation = generation + ? WHERE key = ?",
            (int(is_banned), int(is_banned), account.key),
        )

    def page(self, after: str) -> tuple[Listed, ...]:
        rows = self._db.rows(
            "SELECT name, created, banned FROM accounts JOIN names USING (key)"
            " WHERE key > ? ORDER BY key LIMIT ?",
            (names.key(after), _PAGE),
        )
        return tuple(Listed(name, created, bool(banned)) for name, created, banned in rows)

    def next_login(self) -> int:
        self._db.execute("UPDATE issuer SET last_login = last_login + 1")
        return int(self._db.rows("SELECT last_login FROM issuer")[0][0])

    def legacy_guest_secret(self) -> bytes | None:
        """None until chess has handed it over, and empty if there is none."""
        secret: bytes | None = self._db.rows("SELECT legacy_guest_secret FROM issuer")[0][0]
        return secret

    def set_legacy_guest_secret(self, secret: bytes) -> None:
        self._db.execute("UPDATE issuer SET legacy_guest_secret = ?", (secret,))

    def reserve(self, reserved: Iterable[str]) -> None:
        self._db.execute_many(
            "INSERT INTO reserved_names VALUES (?) ON CONFLICT (plain) DO NOTHING",
            [(names.plain(name),) for name in reserved],
        )

    def is_reserved(self, name: str) -> bool:
        found = self._db.row("SELECT 1 FROM reserved_names WHERE plain = ?", (names.plain(name),))
        return found is not None
