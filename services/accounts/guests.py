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
        self._key = guests.signing_key(storage.issuer.secret)

    @on_request(NewGuest, who=Role.ANYONE)
    def new(self, _: Caller, request: NewGuest) -> Admitted:
        self._require_open()
        naming.require_valid(request.name)
        return self._admit(guests.new_name(request.name))

    @on_request(ResumeGuest, who=Role.ANYONE)
    def resume(self, _: Caller, request: ResumeGuest) -> Admitted:
        self._require_open()
        if not (guest := self.owner_of(request.token)):
            raise Refusal("bad-login", "The token is wrong or has expired. Enter as a new guest.")
        return self._admit(guest)

    @on_post(AdoptGuestSecret)
    def adopt(self, _: str, post: AdoptGuestSecret) -> None:
        if not self._storage.issuer.legacy_guest_secret():
            self._storage.issuer.set_legacy_guest_secret(post.secret)

    def owner_of(self, token: str) -> str:
        """Empty unless the token is good. It ends when its guest registers."""
        if not (guests.is_current(token, self._context.wall) and self._is_genuine(token)):
            return ""
        guest = tokens.owner(token)
        return "" if self._storage.feed.has_registered(guest) else guest

    def _require_open(self) -> None:
        if not self._context.settings.guests:
            raise Refusal("guests-closed", "This server admits no guests. Log in to an account.")

    def _is_genuine(self, token: str) -> bool:
        if guests.is_signed_with(self._key, token):
            return True
        legacy = self._storage.issuer.legacy_guest_secret()
        if legacy is None:  # `bad-login` would make a page forget a token that may be good
            raise Refusal("unavailable", "The token cannot be checked yet. Try again in a moment.")
        return bool(legacy) and guests.is_signed_with(legacy, token)

    def _admit(self, name: str) -> Admitted:
        return Admitted(name, 0, guests.issue(self._key, name, self._context.wall), is_guest=True)
