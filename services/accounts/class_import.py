"""Makes the accounts of a class: all of them or none, and none twice."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from proto.errors import Refusal
from proto.messages.callers import Caller, Role
from proto.messages.organisers import Card, Cards, ImportClass, Pupil
from proto.text import names
from services.accounts.part import Part
from services.accounts.rules import easy_secrets, namesakes, naming, passwords, texts
from services.accounts.rules.namesakes import NO_GROUP, Namesake
from services.accounts.rules.passwords import Verifier
from services.accounts.rules.real_names import RealName
from services.accounts.storage.accounts import StoredAccount
from services.accounts.storage.codes import Terms
from services.runtime.handlers import on_request


@dataclass
class _Row:
    number: int
    login: str
    password: str
    real_name: RealName
    account: StoredAccount | None = None


class _Job(NamedTuple):
    row: int
    password: str
    existing: Verifier | None


class _Secret(NamedTuple):
    password: str
    """Empty if the account exists, and the list does not have its password."""
    verifier: Verifier


class ClassImport(Part):
    @on_request(ImportClass, who=Role.ACCOUNT)
    def import_class(self, caller: Caller, order: ImportClass) -> Cards:
        self.require_organiser(caller)
        texts.require_one_class(len(order.pupils))
        if not order.pupils:
            raise Refusal("bad-request", "The list has nobody in it.")
        group = self.storage.groups.find(order.group) if order.group else NO_GROUP
        rows = [_row(pupil, place) for place, pupil in enumerate(order.pupils, 1)]
        self._find_by_login(rows)
        self._find_by_real_name(rows, group)
        self._make_logins(rows)
        secrets = self.context.compute(_hash, tuple(map(_job, rows)))
        for row, secret in zip(rows, secrets, strict=True):
            with _in_row(row.number):
                self._require_same_person(row, group, knows_password=bool(secret.password))
        if not order.dry_run:
            self._store(caller, order, rows, secrets)
        return Cards(
            tuple(
                _card(row, "" if order.dry_run else secret.password)
                for row, secret in zip(rows, secrets, strict=True)
            )
        )

    def _find_by_login(self, rows: list[_Row]) -> None:
        first: dict[str, _Row] = {}
        for row in (each for each in rows if each.login):
            with _in_row(row.number):
                if (earlier := first.setdefault(names.key(row.login), row)) is not row:
                    raise Refusal(
                        "name-taken",
                        "The login {name} is in row {row} too.",
                        name=row.login,
                        row=earlier.number,
                    )
                if self.storage.accounts.standing(row.login) == "reserved":
                    raise naming.taken(row.login)
            row.account = self.storage.accounts.find(row.login)

    def _find_by_real_name(self, rows: list[_Row], group: int | None) -> None:
        accounts, groups = self.storage.accounts, self.storage.groups
        claimed = {row.account.id for row in rows if row.account}
        unnamed = [row for row in rows if not row.login]
        known = {
            real_name: [
                Namesake(each.id, frozenset(groups.of(each.id) or [NO_GROUP]))
                for each in accounts.namesakes(real_name)
                if each.id not in claimed
            ]
            for real_name in {row.real_name for row in unnamed}
        }
        for real_name, found in known.items():
            if not real_name.is_full:  # every class has a Zosia
                found[:] = [each for each in found if group in each.groups]
        matched = namesakes.match([known[row.real_name] for row in unnamed], group)
        for row, account in zip(unnamed, matched, strict=True):
            row.account = accounts.by_id(account) if account else None

    def _make_logins(self, rows: list[_Row]) -> None:
        used = {names.key(row.login) for row in rows}
        for row in rows:
            if not (row.login or row.account):
                row.login = next(
                    login
                    for login in row.real_name.logins()
                    if login not in used and self.storage.accounts.standing(login) == "free"
                )
                used.add(row.login)

    def _require_same_person(self, row: _Row, group: int | None, *, knows_password: bool) -> None:
        """Somebody else who has a pupil's login must not be put in the pupil's group."""
        if (account := row.account) is None:
            return
        listed, stored = row.real_name.key, account.real_name.key
        if listed and stored and listed != stored:
            raise naming.taken(row.login)
        if knows_password or (listed == stored and row.real_name.is_full):
            return
        if not account.is_imported:
            raise naming.taken(row.login)
        if group != NO_GROUP and group not in self.storage.groups.of(account.id):
            raise Refusal(
                "name-taken",
                "The login {name} belongs to somebody outside this group. If that is the same "
                "pupil, add the account to the group first. If not, change the login.",
                name=row.login,
            )

    def _store(
        self, caller: Caller, order: ImportClass, rows: list[_Row], secrets: list[_Secret]
    ) -> None:
        group = self.changes.ensure_group(order.group) if order.group else None
        terms = Terms(group, order.supervised)
        for row, secret in zip(rows, secrets, strict=True):
            if row.account is None:
                account = self.changes.add(row.login, secret.verifier, terms, imported=True)
                self.storage.accounts.set_real_name(account, row.real_name)
            elif not row.account.is_organiser:
                self._update(row.account, row.real_name, terms)
        new = sum(row.account is None for row in rows)
        self.record(
            caller, "import", order.group and texts.group_name(order.group), f"{new}/{len(rows)}"
        )

    def _update(self, account: StoredAccount, real_name: RealName, terms: Terms) -> None:
        """An import only ever adds: it takes nobody out of a group or out of supervision."""
        if not account.real_name.key:
            self.storage.accounts.set_real_name(account.id, real_name)
        has_joined = terms.group and self.storage.groups.join(account.id, terms.group)
        if has_joined or (terms.is_supervised and not account.is_supervised):
            self.changes.revise(account.id, supervised=terms.is_supervised or account.is_supervised)


@contextmanager
def _in_row(number: int) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        cause = refusal.phrase
        raise Refusal(
            refusal.code, "Row {row}: {cause} Nobody was added.", row=number, cause=cause
        ) from None


def _row(pupil: Pupil, place: int) -> _Row:
    number, login = pupil.row or place, names.tidy(pupil.login)
    with _in_row(number):
        real_name = RealName.of(pupil.first_name, pupil.surname)
        if login:
            naming.require_valid(login)
        elif not real_name.key:
            raise Refusal("bad-request", "It has no login, first name or surname.")
    return _Row(number, login, pupil.password, real_name)


def _job(row: _Row) -> _Job:
    """An organiser's password is never tried, or a list would be a way to guess it."""
    if row.account is None:
        return _Job(row.number, row.password, None)
    return _Job(row.number, "" if row.account.is_organiser else row.password, row.account.verifier)


def _hash(jobs: tuple[_Job, ...]) -> list[_Secret]:
    """One piece of slow work, so it takes one thread and leaves the other to logins."""
    secrets = []
    for row, given, existing in jobs:
        if existing:
            secrets.append(_Secret(given if given and existing.accepts(given) else "", existing))
        else:
            password = given or easy_secrets.password()
            with _in_row(row):
                secrets.append(_Secret(password, passwords.verifier_of(password)))
    return secrets


def _card(row: _Row, password: str) -> Card:
    if row.account is None:
        return Card(row.login, password, *row.real_name, is_new=True)
    real_name = row.account.real_name if row.account.real_name.key else row.real_name
    return Card(row.account.name, password, *real_name)
