"""Tells which rows of a class list are people who already have accounts."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

NO_GROUP = 0


class Namesake(NamedTuple):
    """An account with a row's real name."""

    account: int
    groups: frozenset[int]
    """`NO_GROUP` stands for none."""


def match(rows: Sequence[Sequence[Namesake]], group: int | None) -> list[int | None]:
    """Each row's account, if it has one. `group` is where the list goes; None if that is new.

    A namesake in that group is the same person. One in another group is somebody else, unless
    most of the list is in that group too: then this is the same class under a new name. If most
    of the list has namesakes, as a club drawn from several classes does, a row's only one counts.
    """
    most = max(1, len(rows) / 2)
    shared = Counter(each for row in rows for each in set().union(*(one.groups for one in row)))
    likely = [each for each, size in shared.most_common() if size > most]
    matched: list[int | None] = [None] * len(rows)
    for pool in (group, *likely):
        for place, row in enumerate(rows):
            if matched[place] is None:
                free = (one for one in row if pool in one.groups and one.account not in matched)
                matched[place] = next((one.account for one in free), None)
    if sum(map(bool, rows)) > most:
        for place, row in enumerate(rows):
            if matched[place] is None and len(row) == 1 and row[0].account not in matched:
                matched[place] = row[0].account
    return matched
