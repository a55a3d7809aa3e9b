"""The organiser's page."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from proto.messages.accounts import SHARD
from proto.messages.organisers import (
    EditGroup,
    ImportClass,
    ListAccounts,
    ListCodes,
    Pupil,
    ReadLog,
    SetRole,
)
from tests.clients.web.test_pages import MARKUP
from tests.support import chess
from tests.support.browser import PHONE, Visitor, fresh_name
from tests.support.organiser_page import Organiser
from tests.support.server import Server
from tests.support.workbooks import workbook

pytestmark = pytest.mark.long

DOORS = ["chess", "xmpp", "marynarz"]
SETTINGS = {"rate_limit": 0}
TABS = ["players", "import", "cards", "groups", "codes", "online", "reports", "log"]
CLASS = [
    (first_name, surname)
    for first_name in ("Łucja", "Kuba", "Zofia", "Michał", "Ania", "Grzegorz")
    for surname in ("Żak", "Nowak", "Wójcik", "Mazur", "Król")
]


@pytest.fixture
def organiser(visit, server):
    def organiser(tab, **options):
        visitor = visit("pani", **options)
        server.ask(SHARD, SetRole(visitor.name, "organiser"))
        return Organiser(visitor.opens(f"organiser/{tab}"))

    return organiser


@pytest.fixture
def player(server):
    with chess.register(server.ports["chess"], fresh_name("kuba")) as player:
        yield player


def accounts(server, group=""):
    return {each.name: each for each in server.ask(SHARD, ListAccounts(group=group)).accounts}


def logged(server, actor):
    entries = reversed(server.ask(SHARD, ReadLog()).entries)
    return [(each.action, each.subject, each.detail) for each in entries if each.actor == actor]


def submit_login(visitor, password):
    visitor.page.locator("[name=password]").fill(password)
    visitor.page.keyboard.press("Enter")


def test_one_command_and_then_a_class_its_cards_a_reset_and_a_ban(browser, tmp_path):
    with Server(tmp_path, "web", "chess") as server:
        base = f"http://127.0.0.1:{server.ports['web']}"
        teacher = Organiser(Visitor(browser, base, reduced_motion="reduce").opens())
        teacher.presses("Register")
        teacher.page.locator("[name=name]").fill("trener")
        submit_login(teacher, "hetman-i-wieża")
        teacher.sees("Welcome, trener")
        made = server.run("tawerna", "admin", "user", "role", "trener", "organiser")
        assert made.returncode == 0

        teacher.page.reload()
        teacher.page.get_by_role("link", name="Organiser").click()
        teacher.page.get_by_role("link", name="Add your first class").click()
        teacher.sees("Choose a file", ".import")
        teacher.fills("Group", "4b")
        teacher.uploads("4b.xlsx", workbook(["Klasa 4b"], [], ["Imię", "Nazwisko"], *CLASS))
        teacher.sees("New: 30.")
        assert list(accounts(server)) == ["trener"]
        teacher.button("Create accounts (30)").dblclick()
        address = teacher.cards(30)[0][0]
        assert not re.search(r"127\.0\.0\.1|localhost", address)
        teacher.sees("Other devices cannot connect yet", ".caution")
        made = accounts(server, "4b").values()
        assert {(each.first_name, each.surname) for each in made if each.supervised} == set(CLASS)

        teacher.fills("The address that pupils open", "192.0.2.7:8080/")
        teacher.sees("http://192.0.2.7:8080", ".login-cards")
        teacher.fills("The address that pupils open", base)
        teacher.sees("This address works only on this computer", ".caution")
        cards = teacher.cards(30)
        sheets = teacher.prints(tmp_path / "paper")
        assert [len(sheet) for sheet in sheets] == [10, 10, 10]
        links = {f"{base}/#/card?name={name}" for _, name, _ in cards}
        assert {link for sheet in sheets for link in sheet} == links

        link = sheets[0][0]
        (name,) = parse_qs(urlsplit(link).fragment.partition("?")[2])["name"]
        (password,) = (each[2] for each in cards if each[1] == name)
        pupil = Visitor(browser, base, device=PHONE)
        pupil.page.goto(link)
        submit_login(pupil, password)
        pupil.sees(f"Welcome, {name}")

        teacher.goes_to("players")
        teacher.manages(name, "New password")
        teacher.agrees()
        ((_, _, new_password),) = teacher.cards(1)
        teacher.page.get_by_label("Also the earlier cards (29)").check()
        assert (base, name, password) not in teacher.cards(30)
        pupil.sees("Log in", ".account")
        pupil.page.goto(link)
        submit_login(pupil, password)
        pupil.sees("", ".login-form .problem")
        submit_login(pupil, new_password)
        pupil.sees(f"Welcome, {name}")

        teacher.goes_to("players")
        teacher.manages(name, "Ban")
        teacher.page.get_by_label("For how long").select_option("1 hour")
        teacher.agrees()
        expect(teacher.row(name)).to_contain_text("Banned until")
        pupil.sees("Log in", ".account")
        pupil.page.goto(link)
        submit_login(pupil, new_password)
        pupil.sees("banned", ".login-form .problem")

        done = [("import", "4b", "30/30"), ("password", name, ""), ("ban", name, "60 min")]
        assert logged(server, "trener") == done
        assert teacher.errors == []
        assert password not in server.log
        teacher.context.close()
        pupil.context.close()


def test_a_code_with_the_password_needs_no_typing_and_sends_it_in_no_url(
    organiser, visit, tmp_path
):
    teacher = organiser("import")
    teacher.page.get_by_label("Paste or type").check()
    teacher.fills("One pupil on each line", "login\thasło\nŻaneta\tżółć &#?+%20 x")
    teacher.sees("from the list")
    teacher.presses("Create accounts (1)")
    teacher.fills("The address that pupils open", teacher.base)
    teacher.sees(teacher.base, ".login-cards")
    teacher.page.get_by_label("Put the password in the QR code").check()
    assert teacher.cards(1) == [(teacher.base, "Żaneta", "żółć &#?+%20 x")]
    ((link,),) = teacher.prints(tmp_path / "paper")

    pupil, asked = visit(device=PHONE), []
    pupil.page.on("request", lambda request: asked.append(request.url))
    pupil.page.goto(link)
    pupil.sees("Log in from your card")
    assert pupil.page.url == f"{pupil.base}/#/card"
    pupil.page.locator(".login-form .primary").click()
    pupil.sees("Welcome, Żaneta")
    assert [url for url in asked if "password=" in url.partition("#")[0]] == []

    teacher.presses("Discard the cards")
    teacher.presses("Discard")
    teacher.sees("Cards appear here")


def test_the_preview_names_the_encoding_and_the_bad_row(organiser, server):
    teacher, group = organiser("import"), fresh_name("klasa")
    teacher.uploads("list.csv", "first name;surname\nSøren;Vestergård\n".encode("cp1252"))
    teacher.sees("is assumed", ".caution")
    teacher.sees("With no group", ".caution")
    teacher.page.get_by_label("Choose the encoding").select_option("windows-1252")
    teacher.sees("Vestergård", "td")

    teacher.uploads("list.csv", b"login,password\nolek,wieza1234\nolga,abc\n")
    teacher.sees("Row 3", ".problem")
    teacher.forgives(400)
    teacher.uploads("film.csv", bytes(3 * 2**20))
    teacher.sees("too large", ".problem")
    assert "olek" not in accounts(server)

    teacher.uploads("list.csv", b"login,password\nolek,wieza1234\nolga,goniec123\n")
    teacher.page.get_by_label("Supervised").uncheck()
    teacher.fills("Group", group)
    teacher.presses("Create accounts (2)")
    assert [card[1:] for card in teacher.cards(2)] == [("olek", "wieza1234"), ("olga", "goniec123")]
    assert [each.supervised for each in accounts(server, group).values()] == [False, False]


def test_a_list_given_again_adds_nobody_and_offers_new_cards(organiser, server):
    group = fresh_name("klasa")
    pupils = Pupil(first_name="Iga", surname="Lis"), Pupil(first_name="Jan", surname="Kos")
    server.ask(SHARD, ImportClass(pupils, group))
    teacher = organiser("import")
    teacher.fills("Group", group)
    teacher.uploads("list.txt", b"Iga Lis\nJan Kos\n")
    teacher.sees("New: 0. Already have an account: 2.")
    teacher.presses("Update the accounts")
    teacher.presses("New passwords")
    teacher.agrees()
    assert [name for _, name, _ in teacher.cards(2)] == list(accounts(server, group))


def test_search_real_names_and_groups(organiser, server):
    first, second = fresh_name("klasa"), fresh_name("kółko ")
    pupils = Pupil("zoska", "", "Zośka", "Łoś"), Pupil("tymek", "", "Tymek", "Bąk")
    server.ask(SHARD, ImportClass(pupils, first))
    teacher = organiser("groups")
    teacher.presses("New group")
    teacher.fills("The group's name", second)
    teacher.agrees()
    teacher.page.get_by_role("link", name=first).click()
    expect(teacher.page.locator("tbody .person")).to_have_text(["tymekTymek Bąk", "zoskaZośka Łoś"])
    teacher.page.get_by_label("Select all").check()
    teacher.fills("Search", "LOS zo")
    teacher.sees("Selected: 1 of 1")
    teacher.presses("Add to a group")
    teacher.page.locator("dialog input").fill(second)
    teacher.agrees()
    assert list(accounts(server, second)) == ["zoska"]

    teacher.manages("zoska", "Name and groups")
    teacher.fills("Surname", "Łoś-Kot")
    teacher.page.locator("dialog").get_by_label("Supervised").check()
    teacher.page.locator("dialog").get_by_label(first).uncheck()
    teacher.agrees()
    teacher.sees("Nobody matches")
    zoska = accounts(server)["zoska"]
    assert (zoska.surname, zoska.supervised, zoska.groups) == ("Łoś-Kot", True, (second,))

    teacher.goes_to("groups")
    entry = teacher.page.locator(".entries li").filter(has_text=second)
    entry.get_by_text("Rename").click()
    teacher.fills("The group's name", first)
    teacher.page.keyboard.press("Enter")
    teacher.sees(first, "dialog .problem")
    teacher.forgives(400)
    teacher.fills("The group's name", f"{second}a")
    teacher.agrees()
    entry.get_by_text("New passwords").click()
    teacher.agrees()
    assert teacher.cards(1)[0][1] == "zoska"
    teacher.goes_to("groups")
    entry.get_by_text("Delete").click()
    teacher.agrees()
    expect(entry).to_have_count(0)
    assert accounts(server)["zoska"].groups == ()


def test_mute_kick_ban_and_delete_each_act_once(organiser, server, player):
    teacher, name = organiser("online"), player.name
    teacher.sees(name, "[aria-label=Chess]")
    expect(teacher.page.get_by_label(f"Manage: {teacher.name}")).to_have_count(0)
    teacher.manages(name, "Mute")
    teacher.fills("Reason (optional)", "shouting")
    teacher.agrees()
    teacher.sees("Muted until", "[aria-label=Chess]")
    teacher.manages(name, "Unmute")
    teacher.agrees()
    expect(teacher.page.locator("[aria-label=Chess]")).not_to_contain_text("Muted until")
    teacher.manages(name, "Kick")
    teacher.agrees()
    teacher.sees(f"{name} was disconnected")
    player.is_refused("kicked")

    teacher.goes_to("players")
    teacher.manages(name, "Ban")
    teacher.page.get_by_label("For how long").select_option("Until I lift it")
    teacher.agrees()
    expect(teacher.row(name).locator(".penalty")).to_have_text("Banned")
    teacher.manages(name, "Lift the ban")
    teacher.agrees()
    expect(teacher.row(name).locator(".penalty")).to_have_count(0)
    teacher.manages(name, "Delete the account")
    teacher.page.keyboard.press("Enter")  # cancels
    assert name in accounts(server)
    teacher.page.get_by_label(name, exact=True).check()
    teacher.presses("Delete")
    teacher.agrees()
    expect(teacher.row(name)).to_have_count(0)
    done = [action for action, subject, _ in logged(server, teacher.name) if subject == name]
    assert done == ["mute", "unmute", "kick", "ban", "unban", "delete"]
    teacher.goes_to("log")
    teacher.sees(f"{teacher.name}Muted: {name}1 hour: shouting", "tr")


def test_a_guest_is_marked_and_kicked_and_everyone_hears_an_announcement(organiser, server):
    with chess.guest(server.ports["chess"], "trener") as guest:
        teacher = organiser("online")
        teacher.sees("trener (guest)", "[aria-label=Chess]")
        teacher.presses("Announce")
        teacher.page.locator("dialog textarea").fill("Five minutes left")
        teacher.agrees()
        guest.gets("announcement", "Five minutes left")
        teacher.presses(f"Kick: {guest.name}")
        teacher.agrees()
        guest.is_refused("kicked")


def test_joining_codes(organiser, server):
    teacher, group = organiser("codes"), fresh_name("klasa")
    teacher.sees("the form asks for no code", ".caution")
    teacher.presses("New code")
    teacher.fills("Group", group)
    teacher.fills("How many people may use it", "3")
    teacher.agrees()
    (code,) = server.ask(SHARD, ListCodes()).codes
    assert (code.group, code.supervised, code.uses_left) == (group, True, 3)
    teacher.sees(code.code, ".joining-code")
    teacher.presses("Revoke")
    teacher.agrees()
    teacher.sees("No code is in use")


def test_reports_are_counted_and_resolved_and_all_text_stays_text(organiser, server, visit):
    name, teacher, ala = fresh_name("psotnik"), organiser("players"), visit("ala").opens()
    server.ask(SHARD, ImportClass((Pupil(name, "", MARKUP, "<b>"),), MARKUP))
    ala.page.evaluate(
        """async (report) => {
            const { account } = await import("./app/account.js");
            await account.request("accounts/report", report);
        }""",
        {"name": name, "reason": MARKUP, "quote": MARKUP, "place": MARKUP},
    )
    teacher.sees(MARKUP, "td")
    teacher.sees("1", ".tabs [href$=reports] .badge")
    teacher.goes_to("reports")
    teacher.sees(MARKUP, "blockquote")
    teacher.sees(f"Reported by {ala.name}")
    teacher.manages(name, "Mute")
    teacher.agrees()
    teacher.sees("Muted until", ".reports")
    teacher.presses("Resolve")
    teacher.fills("What was done (optional)", MARKUP)
    teacher.agrees()
    expect(teacher.page.locator(".tabs [href$=reports] .badge")).to_be_hidden()
    teacher.page.get_by_label("Resolved").check()
    teacher.sees(f"Resolved by {teacher.name}")
    for tab in "groups", "log":
        teacher.goes_to(tab)
        teacher.sees(MARKUP, ".card")
        expect(teacher.page.locator("main img, main script")).to_have_count(0)


def test_long_lists_come_a_part_at_a_time(organiser, server):
    group, names = fresh_name("rocznik"), [fresh_name("uczen") for _ in range(110)]
    server.ask(SHARD, ImportClass(tuple(map(Pupil, names))))
    server.ask(SHARD, EditGroup(group, add=tuple(names)))
    teacher = organiser(f"players?group={group}")
    expect(teacher.page.locator("tbody tr")).to_have_count(100)
    teacher.presses("Show more")
    expect(teacher.page.locator("tbody tr")).to_have_count(110)
    teacher.goes_to("log")
    expect(teacher.page.locator("tbody tr")).to_have_count(100)
    teacher.presses("Show older")
    teacher.sees(f"Group made: {group}")

    teacher.goes_to("groups")
    teacher.page.locator("li").filter(has_text=group).get_by_text("New passwords").click()
    teacher.agrees()
    assert {name for _, name, _ in teacher.cards(110)} == set(names)
    teacher.opens(f"organiser/players?group={group}")
    teacher.page.get_by_label("Select all").check()
    teacher.presses("Delete")
    teacher.agrees()
    assert accounts(server, group) == {}


def test_only_an_organiser_sees_the_page_and_only_while_one(visit, server, player):
    visit().opens("organiser").sees("This page is for organisers. Log in first.")
    ala = Organiser(visit("ala").opens())
    ala.sees("Welcome")
    loaded = "performance.getEntriesByType('resource').map(each => each.name).join()"
    assert not re.search("organiser|/card/", ala.page.evaluate(loaded))
    ala.opens("organiser").sees("and you are not one")
    link = ala.page.locator(".navbar [href='#/organiser']")
    expect(link).to_be_hidden()

    server.ask(SHARD, SetRole(ala.name, "organiser"))
    expect(link).to_be_visible()
    ala.manages(player.name, "Ban")
    server.ask(SHARD, SetRole(ala.name, "player"))
    ala.sees("You are no longer an organiser")
    expect(ala.page.locator("dialog, table")).to_have_count(0)
    expect(link).to_be_hidden()
    ala.forgives(403)


def test_an_outage_shows_and_an_action_in_it_is_not_called_done(organiser, server, player):
    teacher = organiser("players")
    teacher.manages(player.name, "Mute")
    teacher.context.set_offline(True)
    teacher.page.locator("dialog .primary").click()
    teacher.sees("Not confirmed", "dialog .problem")
    teacher.sees_outage()
    teacher.sees("This is not live")
    teacher.context.set_offline(False)
    teacher.sees_no_outage()
    teacher.agrees()
    expect(teacher.row(player.name)).to_contain_text("Muted")
    teacher.forgives_the_network()


def test_each_tab_fits_a_phone_in_polish(organiser, server):
    server.ask(SHARD, ImportClass((Pupil("w" * 32, "", "W" * 100, "W" * 100),), "W" * 100))
    teacher = organiser("players", device=PHONE, locale="pl")
    for tab in TABS:
        teacher.goes_to(tab)
        expect(teacher.page.locator(".polled > :empty")).to_have_count(0)
        teacher.sees("Organizator", "h1")
        teacher.fits_the_screen()
