import pytest

from proto.records import Record, RecordError, dump, load


class First(Record):
    form = "test.Hero"
    name: str
    health: int


class Wider(Record):
    form = "test.Hero"
    name: str
    gold: int = 5


class Third(Record):
    form, version = "test.Hero", 3
    name: str
    percent: float

    @classmethod
    def upgrade(cls, version, fields):
        if version == 1:
            return fields | {"health": fields["health"] * 10}
        return fields | {"percent": fields["health"] / 2}


class Other(Record):
    form = "test.Other"


def test_a_field_can_be_added_or_dropped_within_a_version():
    assert load(Wider, dump(First("ala", 7))) == Wider("ala", 5)


def test_an_old_record_goes_through_each_upgrade():
    assert load(Third, dump(First("ala", 7))) == Third("ala", 35.0)


@pytest.mark.parametrize(
    ("stored", "why"),
    [
        (dump(Third("ala", 1)), "version 3"),
        (dump(Other()), "test.Other"),
        (dump(Wider("ala")), "health"),
        (b"\x93", "damaged"),
    ],
)
def test_a_newer_or_foreign_or_damaged_record_is_refused(stored, why):
    with pytest.raises(RecordError, match=why):
        load(First, stored)
