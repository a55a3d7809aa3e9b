"""What a gateway publishes about logins. It alone knows the address, and sees the failures."""

from proto.messages.base import Event, message
from proto.messages.public import public


@public("name address")
@message("accounts.LoggedIn")
class LoggedIn(Event):
    topic = "account.login"
    name: str
    address: str = ""


@public("name address")
@message("accounts.GuestEntered")
class GuestEntered(Event):
    topic = "account.guest"
    name: str
    address: str


@public("name address by reason")
@message("accounts.LoginFailed")
class LoginFailed(Event):
    # Not `account.login_failed`: topics are matched by prefix, so it would pass for a login.
    topic = "account.failed_login"
    name: str
    address: str
    by: str
    reason: str
