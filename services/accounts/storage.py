"""The accounts' tables."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass

from proto.messages.account_feed import Account, Changes
from proto.messages.organisers import Listed
from proto.text import names
from services.accounts.rules.passwords import Verifier
from services.runtime.database import Database

_PAGE = 500


@dataclass(frozen=True)
class Credentials:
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

    def find(self, name: str) -> Credentials | None:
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
        return Credentials(
            number, key, shown, Verifier(*verifier), generation, bool(banned), legacy_key == key
        )

    def add(self, name: str, verifier: Verifier, now: float) -> None:
        key = names.key(name)
        number = _after(self._db.rows("SELECT last_id FROM issuer")[0][0], now)
        self._db.execute("UPDATE issuer SET last_id = ?", (number,))
        self._db.execute("INSERT INTO names VALUES (?, ?)", (key, name))
        self._db.execute(
            "INSERT INTO accounts"
            " (id, key, salt, stored_key, server_key, iterations, generation, banned, created)"
            " VALUES (?, ?, ?, ?, ?, ?, 0, 0, ?)",
            (number, key, *verifier, now),
        )
        revision = _after(self.revision(), now)
        self._db.execute("INSERT INTO feed VALUES (?, ?, ?, 0, 0, 0)", (number, name, revision))

    def set_verifier(self, account: Credentials, verifier: Verifier, now: float) -> None:
        self._db.execute(
            "UPDATE accounts SET salt = ?, stored_key = ?, server_key = ?, iterations = ?,"
            " generation = generation + 1 WHERE key = ?",
            (*verifier, account.key),
        )
        self._record_change(account, now, is_banned=account.is_banned, revokes=True)

    def set_ban(self, account: Credentials, is_banned: bool, now: float) -> None:
        self._db.execute(
            "UPDATE accounts SET banned = ?, generation = generation + ? WHERE key = ?",
            (int(is_banned), int(is_banned), account.key),
        )
        self._record_change(account, now, is_banned=is_banned, revokes=is_banned)

    def _record_change(
        self, account: Credentials, now: float, *, is_banned: bool, revokes: bool
    ) -> None:
        revision = _after(self.revision(), now)
        self._db.execute(
            "UPDATE feed SET revision = ?, banned = ? WHERE id = ?",
            (revision, int(is_banned), account.id),
        )
        if revokes:
            self._db.execute("UPDATE feed SET revoked = revision WHERE id = ?", (account.id,))

    def revision(self) -> int:
        """That of the latest change."""
        return int(self._db.rows("SELECT max(revision) FROM feed")[0][0] or 0)

    def changes(self, after: int) -> Changes:
        rows = self._db.rows(
            "SELECT id, name, revision, revoked, banned, deleted FROM feed"
            " WHERE revision > ? ORDER BY revision LIMIT ?",
            (after, _PAGE + 1),
        )
        accounts = tuple(
            Account(number, name, revision, revoked, bool(banned), bool(deleted))
            for number, name, revision, revoked, banned, deleted in rows[:_PAGE]
        )
        return Changes(after, accounts, is_last=len(rows) <= _PAGE)

    def followers(self) -> list[tuple[str, int]]:
        return self._db.rows("SELECT shard, revision FROM followers ORDER BY shard")

    def add_follower(self, shard: str, revision: int) -> None:
        self._db.execute(
            "INSERT INTO followers VALUES (?, ?)"
            " ON CONFLICT (shard) DO UPDATE SET revision = excluded.revision",
            (shard, revision),
        )

    def remove_follower(self, shard: str) -> None:
        self._db.execute("DELETE FROM followers WHERE shard = ?", (shard,))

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


def _after(last: int, now: float) -> int:
    """At least the time in milliseconds, so that a restored backup hands out no number again."""
    return max(last + 1, int(now * 1000))
