"""Admits guests, who have a name and a token but no account."""

from proto.errors import Refusal
from proto.messages.accounts import Admitted, AdoptGuestSecret, NewGuest, ResumeGuest
from proto.messages.callers import Caller, Role
from services.accounts.rules import guests, naming, tokens
from services.accounts.storage import Storage
from services.runtime.context import Context
from services.runtime.handlers import on_post, on_request


class Guests:
    def __init__(self, context: Context, storage: Storage) -> None:
        self._context, self._storage = context, storage
        self._key = guests.signing_key(storage.secret)

    @on_request(NewGuest, who=Role.ANYONE)
    def new(self, _: Caller, request: NewGuest) -> Admitted:
        naming.require_valid(request.name)
        return self._admit(guests.new_name(request.name))

    @on_request(ResumeGuest, who=Role.ANYONE)
    def resume(self, _: Caller, request: ResumeGuest) -> Admitted:
        token = request.token
        if not (guests.is_current(token, self._context.wall) and self._is_genuine(token)):
            raise Refusal("bad-login", "The token is wrong or has expired. Enter as a new guest.")
        return self._admit(tokens.owner(token))

    @on_post(AdoptGuestSecret)
    def adopt(self, _: str, post: AdoptGuestSecret) -> None:
        if not self._storage.legacy_guest_secret():
            self._storage.set_legacy_guest_secret(post.secret)

    def _is_genuine(self, token: str) -> bool:
        if guests.is_signed_with(self._key, token):
            return True
        legacy = self._storage.legacy_guest_secret()
        if legacy is None:  # `bad-login` would make a page forget a token that may be good
            raise Refusal("unavailable", "The token cannot be checked yet. Try again in a moment.")
        return bool(legacy) and guests.is_signed_with(legacy, token)

    def _admit(self, name: str) -> Admitted:
        return Admitted(name, 0, guests.issue(self._key, name, self._context.wall), is_guest=True)
