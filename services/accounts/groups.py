"""Groups, and the codes with which people join them."""

from proto.errors import Refusal
from proto.messages.callers import Caller, Role
from proto.messages.delivery import Done
from proto.messages.organisers import (
    DeleteGroup,
    EditGroup,
    Groups,
    JoiningCode,
    JoiningCodes,
    ListCodes,
    ListGroups,
    NewCode,
    RevokeCode,
)
from services.accounts.part import Part
from services.accounts.rules import easy_secrets, naming, texts
from services.runtime.handlers import on_request

_MOST_USES = 10_000


class Grouping(Part):
    @on_request(ListGroups, who=Role.ACCOUNT)
    def list_groups(self, caller: Caller, _: ListGroups) -> Groups:
        self.require_organiser(caller)
        return Groups(self.storage.groups.listing())

    @on_request(EditGroup, who=Role.ACCOUNT)
    def edit(self, caller: Caller, order: EditGroup) -> Done:
        self.require_organiser(caller)
        groups, name = self.storage.groups, texts.group_name(order.group)
        texts.require_one_class(len(order.add) + len(order.remove))
        joining = [self.subject(caller, each) for each in order.add]
        leaving = [self.subject(caller, each) for each in order.remove]
        must_exist = (leaving or order.rename) and not joining
        found = groups.existing(name) if must_exist else groups.find(name)
        if order.rename and groups.find(order.rename) not in (None, found):
            raise naming.taken(order.rename)

        group = self.changes.ensure_group(name)
        if not found:
            self.record(caller, "add-group", name)
        for action, change, accounts in (
            ("join", groups.join, joining),
            ("leave", groups.leave, leaving),
        ):
            for account in accounts:
                if change(account.id, group):
                    self.changes.revise(account.id)
                    self.record(caller, action, account.name, name)
        if order.rename:
            groups.save(group, order.rename)
            self.record(caller, "rename-group", name, texts.group_name(order.rename))
        return Done()

    @on_request(DeleteGroup, who=Role.ACCOUNT)
    def delete(self, caller: Caller, order: DeleteGroup) -> Done:
        self.require_organiser(caller)
        group = self.storage.groups.existing(order.group)
        for member in self.storage.accounts.in_group(group):
            self.changes.revise(member.id)
        self.storage.codes.delete_of(group)
        self.storage.groups.delete(group)
        return self.record(caller, "delete-group", texts.group_name(order.group))

    @on_request(ListCodes, who=Role.ACCOUNT)
    def list_codes(self, caller: Caller, _: ListCodes) -> JoiningCodes:
        self.require_organiser(caller)
        return JoiningCodes(self.storage.codes.listing(self.context.wall))

    @on_request(NewCode, who=Role.ACCOUNT)
    def new_code(self, caller: Caller, order: NewCode) -> JoiningCode:
        self.require_organiser(caller)
        now, name = self.context.wall, order.group and texts.group_name(order.group)
        expires = texts.end_of(order.minutes, now, least=1)
        uses = texts.number(order.uses, "uses", 1, _MOST_USES)
        made = JoiningCode(name, order.supervised, expires, uses, easy_secrets.new_code())
        self.storage.codes.add(made, self.changes.ensure_group(name) if name else None, now)
        self.record(caller, "add-code", name, made.code)
        return made

    @on_request(RevokeCode, who=Role.ACCOUNT)
    def revoke_code(self, caller: Caller, order: RevokeCode) -> Done:
        self.require_organiser(caller)
        code = easy_secrets.normal_code(order.code)
        if self.storage.codes.terms(code, self.context.wall) is None:
            raise Refusal("unknown-code", "That joining code is wrong, or has run out.")
        self.storage.codes.delete(code)
        return self.record(caller, "revoke-code", "", code)
