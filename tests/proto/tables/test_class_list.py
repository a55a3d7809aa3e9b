import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proto.errors import Refusal
from proto.messages.base import pack, unpack_message
from proto.tables import class_list
from proto.text.wording import Phrase
from tests.support.workbooks import workbook

NAMES = [("", "", "Łucja", "Żak"), ("", "", "Kuba", "Nowak-Śliwa")]
WITH_PASSWORDS = [("", "goniec 12", "Łucja", "Żak"), ("", "wieza1234", "Kuba", "Nowak-Śliwa")]
LOGINS = [("Łucja", "goniec123", "", ""), ("kuba", "wieza1234", "", "")]


def read(content):
    return class_list.read(content if isinstance(content, bytes) else content.encode())


def pupils(content):
    return [(p.login, p.password, p.first_name, p.surname) for p in read(content).pupils]


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", " ; "])
@pytest.mark.parametrize(
    ("encoding", "end"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1250", "\r\n"), ("l2", "\r")],
)
def test_a_saved_sheet_reads_like_a_clean_one(separator, encoding, end):
    lines = [
        *(
            "Szachy, rok 2026///",
            "///",
            "Lp./NAZWISKO/Imię ucznia/Hasło:",
            "1./Żak/Łucja/goniec 12",
        ),
        *("", "2./ Nowak-Śliwa /Kuba/wieza1234//", "3.///", "Razem: 2", ""),
    ]
    assert pupils(end.join(lines).replace("/", separator).encode(encoding)) == WITH_PASSWORDS


@pytest.mark.parametrize(
    "content",
    [
        "first_name,last_name\nŁucja,Żak\nKuba,Nowak-Śliwa",
        "Name,Surname\nŁucja,Żak\nKuba,Nowak-Śliwa",
        "imie,nazwisko\nŁucja,Żak\nimie,nazwisko\nKuba,Nowak-Śliwa",
        "Uczniowie\nImię i nazwisko\nŁucja Żak\nKuba  Nowak - Śliwa",
        "Nazwisko i imię\nŻak Łucja\nNowak-Śliwa Kuba",
        "Nazwisko Imię\nŻak Łucja\nNowak-Śliwa Kuba",
        "Uczeń\nŻak, Łucja\nNowak-Śliwa, Kuba",
        "name\nŁucja Żak\nKuba Nowak-Śliwa",
        "Lp.  Imię   Nazwisko\n1    Łucja  Żak\n2    Kuba   Nowak-Śliwa",
        "Łucja Żak\nKuba Nowak-Śliwa",
        "Zawodnik\nŁucja Żak\nKuba Nowak-Śliwa",
        "Surname and first name\nŻak Łucja\nNowak-Śliwa Kuba",
        "Imię;Nazwisko\nŁucja;Żak\nKuba;Nowak-Śliwa\n\nWychowawca: Anna Lis",
        "```csv\nimie,nazwisko\nŁucja,Żak\x07\nKuba,Nowak-Śliwa\n```",
        "Łucja Żak;;\nKuba Nowak-Śliwa;;",
        "Łucja Żak,\nKuba Nowak-Śliwa",
        "Żak, Łucja\nNowak-Śliwa, Kuba",
        "Klasa 2b\n\n1. Łucja Żak\n2) Kuba\xa0Nowak-Śliwa\n3.",
        "Moi szachiści:\n- Łucja Żak\n- Kuba Nowak-Śliwa",
        "1;Łucja;Żak\n2;Kuba;Nowak-Śliwa",
        "Łucja\tŻak\nKuba\tNowak-Śliwa",
        workbook(["Klasa 2b"], [], ["Nazwisko", "Imię"], ["Żak", "Łucja"], ["Nowak-Śliwa", "Kuba"]),
        workbook([1, "Łucja Żak"], [2, "Kuba Nowak-Śliwa"]),
    ],
    ids=lambda content: "xlsx" if isinstance(content, bytes) else None,
)
def test_names_alone(content):
    assert pupils(content) == NAMES


@pytest.mark.parametrize(
    "content",
    [
        "Łucja goniec123\r\nkuba wieza1234\r\n".encode("cp1250"),
        "Łucja\tgoniec123\n\n\nkuba\twieza1234",
        "Łucja - goniec123\nkuba: wieza1234",
        "Łucja:goniec123\nkuba:wieza1234",
        "Łucja,goniec123\nkuba,wieza1234",
        "login hasło\nŁucja goniec123\nkuba wieza1234",
        "Password,User Name\ngoniec123,Łucja\nwieza1234,kuba",
        "name,password\nŁucja,goniec123\nkuba,wieza1234",
        "name,password,first_name,surname,status\nŁucja,goniec123,,,new\nkuba,wieza1234,,,new",
    ],
)
def test_logins_and_passwords(content):
    assert pupils(content) == LOGINS


@pytest.mark.parametrize(
    ("content", "last"),
    [
        ("Kuba Nowak wieza1234", ("", "wieza1234", "Kuba", "Nowak")),
        ("kuba nowak wieza1234", ("", "wieza1234", "kuba", "nowak")),
        ("Kuba Nowak tajnehaslo", ("", "tajnehaslo", "Kuba", "Nowak")),
        ("Kuba;Nowak;wieza 1234", ("", "wieza 1234", "Kuba", "Nowak")),
        ("Kuba Nowak,wieza1234", ("", "wieza1234", "Kuba", "Nowak")),
        ("Kuba Nowak wieza1234\nAla Kowalska", ("", "", "Ala", "Kowalska")),
        ("ola wieza1234\nala tajnehaslo", ("ala", "tajnehaslo", "", "")),
        ("ola wieza1234\njan wieza4321\nala a,b;c1234", ("ala", "a,b;c1234", "", "")),
        ("ola lis\njan kot\nala kowalska", ("", "", "ala", "kowalska")),
        ("student,wieza1234", ("student", "wieza1234", "", "")),
        ("klasa wieza1234", ("klasa", "wieza1234", "", "")),
        ("Łucja", ("Łucja", "", "", "")),
        ("Anna Maria O'Neil", ("", "", "Anna Maria", "O'Neil")),
        ("Jan van der Berg", ("", "", "Jan", "van der Berg")),
        ("Nazwisko i imię\nde Vries Anna Maria", ("", "", "Anna Maria", "de Vries")),
        ("name,login\nKuba Nowak,kn", ("kn", "", "Kuba", "Nowak")),
        ("imię;nazwisko\nAla;Lis\nPiotr Klasa;Rok", ("", "", "Piotr Klasa", "Rok")),
        ("Nazwisko i imię\nLis Ala\nKlasa Piotr", ("", "", "Piotr", "Klasa")),
        ("login;hasło\nala;\nlista;", ("lista", "", "", "")),
    ],
)
def test_the_words_of_a_line(content, last):
    assert pupils(content)[-1] == last


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("ala tajnehaslo", r"Row 1 \(ala …\): cannot tell the name from the login or the password"),
        ("ola wieza1234\nAla Tajnehaslo", "Row 2 .* cannot tell"),
        ("ala moje tajne haslo1", "Row 1 .* cannot tell"),
        ("Ala Nowak anowak wieza1234", "Row 1 .* cannot tell"),
        ("Ala;Nowak;ala@example.org", "Row 1 .* cannot tell"),
        ("Ala;Nowak;2014-05-01", "Row 1 .* cannot tell"),
        ("Jan;Wrona;12345678901", "Row 1 .* cannot tell"),
        ("Szachy 2026/2027\n\nAla Lis\nJan Kot", "Row 1: is this a title or a pupil"),
        ("Ala;Nowak;Kraków", "Row 1 .* cannot tell"),
        ("Szachy Junior\n\nAla Lis\nJan Kot", "Row 1: is this a title or a pupil"),
        ("Szachy,\nAla,Lis\nJan,Kot", "Row 1: is this a title or a pupil"),
        ("ala\nstudent\nola", "Row 2: is student a heading or a pupil"),
        ("kto,hasło\nala,wieza1234", "Row 1: no column is headed login"),
        ("imię,nazwisko,Imie\na,b,c", "Row 1: the columns imię and Imie mean the same"),
        ("login,hasło\nala,wieza,1234", r"Row 2: the cells \(3\) do not match the headings \(2\)"),
        ("imię nazwisko hasło\nAla wieza1234", r"Row 2: the cells \(2\) do not match"),
        ("login,hasło\n\n,wieza1234", "Row 3: the name is missing"),
        ('login,uwagi\nala,"chora\nola,', "Row 2: a quote is never closed"),
        ("imię;nazwisko\n?ucja;Nowak", r"Row 2: \?ucja lost a letter"),
        ("?ucja Nowak", r"Row 1: \?ucja lost a letter"),
        ("login;hasło\nala;1,23457E+11", "Row 2: the spreadsheet has rounded the password"),
        ("imię;nazwisko\nAla;Lis\n#N/D!;Kot", "Row 3: #N/D! is a formula's error"),
        ("imię;nazwisko\nAla;#NAME?", r"Row 2: #NAME\? is a formula's error"),
        ("login;hasło\nala;#DZIEL/0!", "Row 2: #DZIEL/0! is a formula's error"),
        ("ala\n#REF!", "Row 2: #REF! is a formula's error"),
        ("login;hasło\n", "no pupils"),
        ("", "no pupils"),
        ("ala\n" * 501, "at most 500 pupils"),
    ],
)
def test_what_is_unclear_is_named(content, problem):
    with pytest.raises(Refusal, match=problem) as raised:
        read(content)
    assert raised.value.worded("pl") != raised.value.text


def test_what_was_assumed_or_skipped_is_said_and_travels():
    found = read("Imię;Nazwisko;Pasword\nŁucja;Żak;x\n#Jan;Kot\nRazem: 1".encode("cp1250"))
    assert [pupil.row for pupil in found.pupils] == [2]
    assert [Phrase(*note).worded("en")[:42] for note in unpack_message(pack(found)).notes] == [
        "The file is not in UTF-8, so Windows-1250 ",
        "Row 3 starts with #, so it is skipped.",
        "These columns are not used: Pasword.",
        "Row 4 (Razem: 1) is skipped as a title or ",
    ]


@pytest.mark.parametrize("content", ["Uczeń\nLis Ala\nKot Jan", "Uczeń;login\nLis Ala;ala"])
def test_a_heading_that_does_not_give_the_order_of_names_gets_one_note(content):
    (note,) = read(content).notes
    assert Phrase(*note).worded("en").startswith("Lis is taken as a first name and Ala as")


def test_a_column_of_numbers_needs_no_note_and_an_error_in_it_loses_no_pupil():
    found = read("Lp.;Imię;Nazwisko\n#ADR!;Łucja;Żak\n2;Jan;Kot")
    assert [pupil.surname for pupil in found.pupils] == ["Żak", "Kot"]
    assert found.notes == ()


PIECES = [
    *',;\t| \n\n"#-:',
    "1.",
    "login",
    "name",
    "imię",
    "hasło",
    "Ala",
    "van",
    "wieza1234",
    "Klasa",
]


@settings(derandomize=True, max_examples=600, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_gives_named_pupils_or_a_refusal(text):
    try:
        found = read(text)
    except Refusal as refusal:
        assert refusal.code == "bad-file"
    else:
        assert all(pupil.login or pupil.first_name or pupil.surname for pupil in found.pupils)
