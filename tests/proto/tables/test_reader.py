import csv
import io
import zipfile
from datetime import datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proto.errors import Refusal
from proto.tables import reader
from proto.tables.rows import MOST_BYTES, MOST_ROWS
from tests.support.workbooks import edited, saved, workbook

BOOK = workbook(["Ala", "Nowak"])


def cells(data, encoding=""):
    return [row.cells for row in reader.read(data, encoding)[0].rows]


def notes(data, encoding=""):
    return [note.worded("en") for note in reader.read(data, encoding)[0].notes]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.lists(st.text('ab ,;\t|"\n').map("x{}x".format), min_size=1), max_size=4),
    st.sampled_from(reader.SEPARATORS),
)
def test_what_a_csv_writer_wrote_comes_back(rows, separator):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    reading = reader.read(text.getvalue().encode())[reader.SEPARATORS.index(separator)]
    assert ([row.cells for row in reading.rows], reading.open_quote) == (rows, None)


@pytest.mark.parametrize(
    ("encoding", "assumed"),
    [
        ("utf-8", ""),
        ("utf-8-sig", ""),
        ("utf-16", ""),
        ("cp1250", "Windows-1250"),
        ("l2", "8859-2"),
    ],
)
def test_an_assumed_encoding_is_said(encoding, assumed):
    data = "Łucja,Śliwa".encode(encoding)
    assert cells(data) == cells(data, encoding) == [["Łucja", "Śliwa"]]
    assert [f"{assumed} is assumed" in note for note in notes(data)] == [True] * bool(assumed)
    assert notes(data, encoding) == []


def test_a_sheets_values_are_what_it_shows():
    book = openpyxl.Workbook()
    book.active.append([])
    book.active.append([None, 12345678, 12345678.0, 1234, datetime(2014, 5, 1), " a\xa0b "])
    book.active["D2"].number_format = "00000000"
    book.active["A900000"].number_format = "@"
    (reading,) = reader.read(saved(book))
    assert reading.rows == [(2, ["12345678", "12345678", "00001234", "2014-05-01", "a b"])]


def test_wrong_dimensions_hide_no_cell():
    assert cells(edited(BOOK, lambda xml: xml.replace(b"A1:B1", b"A1:A1"))) == [["Ala", "Nowak"]]


def test_the_open_sheet_comes_first_and_hidden_ones_not_at_all():
    book = openpyxl.load_workbook(io.BytesIO(workbook(["a"], B=[["b"]], C=[["c"]], D=[])))
    book.active, book["C"].sheet_state = 1, "hidden"
    assert [reading.rows[0].cells for reading in reader.read(saved(book))] == [["b"], ["a"]]
    assert notes(saved(book)) == ["Only the sheet B is read."]


def with_rows(rows):
    return edited(BOOK, lambda xml: xml.replace(b"</sheetData>", rows + b"</sheetData>"))


REFUSED = {
    "long": (b"a" * (MOST_BYTES + 1), "at most 2 MiB"),
    "rows": (b"a\n" * (MOST_ROWS + 1), "at most 5000 rows"),
    "cell": (b'a\n"' + b"b\n" * 70_000, "Row 2: a cell is too long"),
    "expands": (with_rows(b" " * 11 * 2**20), "workbook is too large"),
    "far row": (with_rows(b'<row r="2000000000"/>'), "workbook is too large"),
    "sheets": (workbook(**{f"s{n}": [] for n in range(50)}), "workbook is too large"),
    "entity": (edited(BOOK, b'<!DOCTYPE a [<!ENTITY b "c">]>'.__add__), "readable XLSX"),
    "bzip2": (edited(BOOK, bytes, zipfile.ZIP_BZIP2), "readable XLSX"),
    "cut short": (BOOK[:-30], "readable XLSX"),
    "damaged": (edited(BOOK, lambda xml: xml[:-40]), "readable XLSX"),
    "xls": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0", "Save the sheet as XLSX"),
    "html": (b"<html><table>", "Save the sheet as XLSX"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_file_past_a_limit_or_of_another_kind_is_refused(case):
    data, problem = REFUSED[case]
    with pytest.raises(Refusal, match=problem):
        reader.read(data)


@pytest.mark.parametrize(
    ("encoding", "problem"),
    [("utf-8", "is not in utf-8"), ("ansi", "No encoding is called"), ("zlib", "No encoding")],
)
def test_a_wrong_encoding_is_named(encoding, problem):
    with pytest.raises(Refusal, match=problem):
        reader.read(b"\xa3ucja", encoding)
