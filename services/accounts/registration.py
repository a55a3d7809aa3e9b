"""Who may make an account, and under which name."""

from proto.errors import Refusal
from proto.messages.accounts import (
    Admission,
    CheckName,
    GetAdmission,
    Register,
    Reserve,
    Standing,
    registration_closed,
)
from proto.messages.callers import Caller, Role
from proto.messages.delivery import Done
from proto.text import names
from services.accounts.guests import Guests
from services.accounts.part import Part
from services.accounts.rules import easy_secrets, naming, passwords
from services.accounts.storage.codes import Terms
from services.runtime.handlers import on_post, on_request


class Registration(Part):
    @on_request(GetAdmission, who=Role.ANYONE)
    def admission(self, _: Caller, __: GetAdmission) -> Admission:
        return Admission(self.context.settings.registration, self.context.settings.guests)

    @on_request(CheckName, who=Role.ANYONE)
    def check_name(self, _: Caller, query: CheckName) -> Standing:
        return Standing(self.storage.accounts.standing(query.name))

    @on_post(Reserve)
    def reserve(self, _: str, post: Reserve) -> None:
        self.storage.accounts.reserve(post.names)

    @on_request(Register, who=Role.ANYONE)
    def register(self, caller: Caller, order: Register) -> Done:
        is_shell = caller.role == Role.SERVER
        terms = Terms() if is_shell else self._terms(order.code)
        name = names.tidy(order.name)
        naming.require_valid(name)
        if self.storage.accounts.standing(name) != "free":
            raise naming.taken(name)
        verifier = self.context.compute(passwords.verifier_of, order.password)
        guest = Guests(self.context, self.storage).owner_of(order.guest_token)
        self.changes.add(name, verifier, terms, guest)
        if is_shell:
            return self.record(caller, "add", name)
        self.storage.codes.use(easy_secrets.normal_code(order.code))
        self.feed.notify()
        return Done()

    def _terms(self, code: str) -> Terms:
        mode = self.context.settings.registration
        if mode == "closed":
            raise registration_closed()
        if not code.strip():
            if mode == "code":
                raise Refusal(
                    "registration-closed", "A new account needs a joining code from an organiser."
                )
            return Terms()
        terms = self.storage.codes.terms(easy_secrets.normal_code(code), self.context.wall)
        if terms is None:
            raise Refusal("registration-closed", "That joining code is wrong, or has run out.")
        return terms
