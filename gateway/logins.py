"""Logging in, for every protocol: the accounts service behind the per-address limits.

Each method raises the `Refusal` that `proto.messages.accounts` lists, or `too-many-registrations`.
"""

import asyncio

from gateway.bus_client import BusClient
from gateway.limits import Address
from proto.errors import Refusal
from proto.messages import accounts
from proto.messages.accounts import Admitted, ScramAccepted, ScramChallenge
from proto.messages.base import Answer, Request


class Logins:
    def __init__(self, bus: BusClient, *, is_limited: bool) -> None:
        self._bus, self._is_limited = bus, is_limited

    async def standing(self, name: str) -> str:
        return (await self._bus.ask(accounts.SHARD, accounts.CheckName(name))).state

    async def register(self, address: Address, name: str, password: str) -> Admitted:
        async with address.logging_in:
            if self._is_limited and address.registrations.tokens < 1:
                raise Refusal(
                    "too-many-registrations", "Too many new accounts from this address. Try later."
                )
            await self._bus.ask(accounts.SHARD, accounts.Register(name, password))
            address.registrations.take()
        return await self.with_password(address, name, password)

    async def with_password(self, address: Address, name: str, password: str) -> Admitted:
        return await self._attempt(address, accounts.Login(name, password))

    async def with_token(self, token: str) -> Admitted:
        return await self._bus.ask(accounts.SHARD, accounts.Resume(token))

    async def scram_start(self, client_first: str) -> ScramChallenge:
        return await self._bus.ask(accounts.SHARD, accounts.ScramStart(client_first))

    async def scram_finish(
        self, address: Address, client_first: str, challenge: ScramChallenge, client_final: str
    ) -> ScramAccepted:
        finish = accounts.ScramFinish(client_first, challenge.nonce, client_final)
        return await self._attempt(address, finish)

    async def _attempt(self, address: Address, login: Request[Answer]) -> Answer:
        if not self._is_limited:
            return await self._bus.ask(accounts.SHARD, login)
        # One at a time from each address, so that guessing in parallel gains nothing. The pause
        # falls on the address and never on the account, whose owner is not locked out.
        async with address.logging_in:
            try:
                return await self._bus.ask(accounts.SHARD, login)
            except Refusal:
                await asyncio.sleep(address.failed_logins.take())
                raise
