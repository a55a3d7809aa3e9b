"""Importing a class."""

import re

import pytest

from proto.messages.accounts import Login, Reserve
from proto.messages.organisers import (
    MOST_PUPILS,
    ImportClass,
    ListGroups,
    Pupil,
    SetPassword,
    SetRole,
)
from services.accounts.rules.real_names import RealName
from tests.support.embedded import PASSWORD


def pupils(*people):
    return tuple(Pupil("", "", *person.split()) for person in people)


CLASS = pupils("Łucja Żak", "Jan Kowalski", "Jan Kowalski", "Jan Kot")
LOGINS = ["lucja_z", "jan_k", "jan_k2", "jan_k3"]


def imports(club, *arguments, **options):
    """Each login, with a plus if it is new."""
    cards = club.order(ImportClass(*arguments, **options)).cards
    return ["+" * card.is_new + card.name for card in cards]


def test_each_pupil_gets_a_login_and_a_password_that_works(club):
    cards = club.order(ImportClass(CLASS, "4a", supervised=True)).cards
    assert [club.ask(Login(card.name, card.password)).name for card in cards] == LOGINS
    assert all(re.fullmatch("[a-km-z]{6,}[2-9]{4}", card.password) for card in cards)
    members = club.listed("4a")
    assert sorted(members) == sorted(LOGINS) and members["lucja_z"].surname == "Żak"
    assert all(club.fed(name).is_supervised and club.fed(name).groups for name in LOGINS)
    assert club.log()[-1] == ("Trener", "import", "4a", "4/4")


@pytest.mark.parametrize(
    ("first_name", "surname", "login"),
    [
        ("Anna Maria", "Świątek-Kot", "anna_s"),
        ("Олена", "Шевченко", "olena_s"),
        ("Kuba Nowak", "", "kuba_n"),
        ("", "O'Neil", "oneil"),
        ("X", "", "x2"),
        ("?", "!", "gracz"),
        ("A" * 90, "B", "a" * 20 + "_b"),
    ],
)
def test_a_login_is_easy_to_type(first_name, surname, login):
    assert next(RealName(first_name, surname).logins()) == login


def test_a_dry_run_changes_nothing(club):
    before = club.feed(), club.log()
    cards = club.order(ImportClass(CLASS, "4a", dry_run=True)).cards
    assert [(card.name, card.password) for card in cards] == [(name, "") for name in LOGINS]
    assert (club.feed(), club.log()) == before and club.ask(ListGroups()).groups == ()


@pytest.mark.parametrize("first", ["", "4a"])
@pytest.mark.parametrize("second", ["", "4a", "5a"])
def test_a_second_run_adds_only_the_newcomers(club, first, second):
    card = club.order(ImportClass(CLASS, first)).cards[0]
    again = pupils("ŻAK łucja") + CLASS[1:] + pupils("Jan Kowalski")
    assert imports(club, again, second, supervised=True) == [*LOGINS, "+jan_k4"]
    assert club.ask(Login(card.name, card.password)) and club.listed(second)["lucja_z"].supervised


def test_a_namesake_in_another_class_is_another_person(club):
    imports(club, CLASS, "4a")
    other = pupils("Jan Kowalski", "Ewa Lis")
    assert imports(club, other, "4b") == ["+jan_k4", "+ewa_l"]
    assert imports(club, other[:1], "4b") == ["jan_k4"]
    assert imports(club, CLASS, "4a") == LOGINS


def test_first_names_alone_never_join_two_classes(club):
    imports(club, pupils("Zosia", "Antek", "Julia"), "4a")
    other = pupils("Zosia", "Antek", "Maja")
    assert imports(club, other, "4b") == ["+zosia2", "+antek2", "+maja"]
    assert imports(club, other, "4b") == ["zosia2", "antek2", "maja"]


@pytest.mark.parametrize("group", ["", "szachy"])
def test_a_list_drawn_from_several_classes_adds_nobody_twice(club, group):
    imports(club, pupils("Ala Bąk"), "4a")
    imports(club, pupils("Olo Bąk"), "4b")
    assert imports(club, pupils("Ala Bąk", "Olo Bąk", "Jan Kot"), group) == [
        "ala_b",
        "olo_b",
        "+jan_k",
    ]


@pytest.mark.parametrize("first_name", ["", "Iza"])
@pytest.mark.parametrize("password", ["", "zupelnieinne9"])
def test_a_login_from_another_class_needs_its_password(club, password, first_name):
    iza = Pupil("iza", "haslo12345", first_name)
    imports(club, (iza,), "2b")
    refusal = club.refusal(ImportClass((Pupil("iza", password, first_name),), "3b"))
    assert refusal.code == "name-taken" and "outside this group" in refusal.text
    assert club.listed("2b")["iza"].groups == ("2b",)
    assert imports(club, (iza,), "3b") == ["iza"]


def test_given_logins_come_first_and_a_changed_password_is_kept(club):
    club.service.post("mud/wies", "accounts", Reserve(("jan_k2",)))
    listed = (*pupils("Jan Kot"), Pupil("Jan_K", "wieza1234"), Pupil("ala", PASSWORD, "Ala", "Lis"))
    assert imports(club, listed, "4a") == ["+jan_k3", "+Jan_K", "Ala"]
    club.ask(SetPassword("jan_k", "własne hasło"))
    cards = club.order(ImportClass(listed, "4a")).cards
    assert [(card.is_new, card.password) for card in cards] == [(False, "")] * 2 + [
        (False, PASSWORD)
    ]
    assert club.ask(Login("jan_k", "własne hasło")) and club.listed("4a")["Ala"].surname == "Lis"


def test_a_pupil_who_became_an_organiser_is_left_alone(club):
    imports(club, CLASS)
    club.ask(SetRole("lucja_z", "organiser"))
    before = club.fed("lucja_z")
    assert imports(club, CLASS, "4a", supervised=True) == LOGINS and club.fed("lucja_z") == before


@pytest.mark.parametrize("dry_run", [False, True])
@pytest.mark.parametrize(
    ("last", "code"),
    [
        (Pupil("Kuba Nowak", row=9), "bad-name"),
        (Pupil("kuba", "krotkie", row=9), "bad-password"),
        (Pupil(password="wieza1234", row=9), "bad-request"),
        (Pupil(surname="x" * 101, row=9), "too-large"),
        (Pupil("EWA", row=9), "name-taken"),
        (Pupil("ala", "wieza1234", "Ala", "Lis", row=9), "name-taken"),
        (Pupil("trener", PASSWORD, row=9), "name-taken"),
    ],
)
def test_one_bad_row_is_named_and_nobody_is_added(club, last, code, dry_run, caplog):
    before = club.feed()
    order = ImportClass((Pupil("ewa"), last), "4a", dry_run=dry_run)
    refusal = club.refusal(order, club.trener)
    assert refusal.code == code and refusal.worded("pl").startswith("Wiersz 9: ")
    assert club.feed() == before and club.ask(ListGroups()).groups == () and not caplog.messages


def test_an_empty_or_an_endless_list_is_refused(club):
    assert club.refusal(ImportClass(())).code == "bad-request"
    assert club.refusal(ImportClass(CLASS[:1] * (MOST_PUPILS + 1))).code == "too-large"
