"""A file gives the cells that its person sees."""

from datetime import date, datetime, time, timedelta

import pytest
from babel import Locale
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from core import limits
from core.errors import Invalid, TooLarge
from guidance.sheets import tables
from guidance.sheets.formats import UnknownFormat, shown_moment, shown_number
from tests.support.sheets import saved, workbook

CLEAN = 'Customer,Note\nZoë Lee,"Late, again"\nBo Chan,007\n'
ROWS = [["Zoë Lee", "Late, again"], ["Bo Chan", "007"]]
WHEN = datetime.fromisoformat("2026-03-04T15:07:09")


def read(content, locale="en_US"):
    content = content.encode() if isinstance(content, str) else content
    return tables.read(content, lambda name: name.lower() in ("customer", "note"), Locale.parse(locale))


def texts(table):
    return [[cell.text for cell in cells] for cells in table.rows.values()]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("cp1252"),
        "Customer\tNote\nZoë Lee\tLate, again\nBo Chan\t007".encode("utf-16"),
        "Customer;Note;;\nZoë Lee;Late, again;;\n;;;\nBo Chan;007;;\n\n",
        "sep=|\nCustomer|Note\nZoë Lee|Late, again\nBo Chan|007",
        'Customer , Note\n Zoë Lee , "Late, again"\nBo Chan,="007"',
        f"March, by Ann\n\n{CLEAN}Customer,Note\n",
        workbook([["March"], [], ["Customer", "Note"], *ROWS]),
    ],
    ids=range(10),
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(content):
    table = read(content)
    assert (table.header, texts(table)) == (["Customer", "Note"], ROWS)


def test_rows_have_the_spreadsheets_numbers_and_a_header_needs_no_known_name():
    table = read('Report\n\nWho;What\nAnn;"two\nlines"\n\nBo;1,5\n')
    assert (table.header, list(table.rows)) == (["Who", "What"], [4, 6])
    assert texts(table) == [["Ann", "two\nlines"], ["Bo", "1,5"]]
    assert table.notes == ["Row 3 is taken for the header. What is above it was left out."]


def test_a_single_column_keeps_its_commas():
    assert texts(read("Customer\nLee, Ann\nChan, Bo\n")) == [["Lee, Ann"], ["Chan, Bo"]]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        ("Customer,Note\n", "no row below"),
        ('Customer,Note\nAnn,fine\nBo,"open\nCy,swallowed\n', "Row 3 cannot be read"),
        (b"\xd0\xcf\x11\xe0 and so on", "password"),
        (workbook(ROWS)[:900], "damaged"),
    ],
    ids=range(5),
)
def test_a_file_that_cannot_be_read_says_why(content, words):
    with pytest.raises(Invalid, match=words):
        read(content)


@pytest.mark.parametrize(
    "content",
    [
        "Customer\n" + "a\n" * (limits.BATCH_ROWS + 1),
        "a," * limits.BATCH_COLUMNS + "a\nb",
        "a" * (limits.BATCH_BYTES + 1),
    ],
    ids=["rows", "columns", "bytes"],
)
def test_nothing_is_cut_off_at_a_limit(content):
    with pytest.raises(TooLarge):
        read(content)


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (42, "General", "42"),
        (0.1 + 0.2, "General", "0.3"),
        (400638133393100, "General", "400638133393100"),
        (-7.5, "@", "-7.5"),
        (501, "00000", "00501"),
        (123456, "00000", "123456"),
        (12345678, r"000\-00\-0000", "012-34-5678"),
        (2125550123, r"[<=9999999]###\-####;\(###\)\ ###\-####", "(212) 555-0123"),
        (7, '"INV-"0000', "INV-0007"),
        (2.675, "0.00", "2.68"),
        (-0.001, "0.00", "0.00"),
        (0.5, "#.0#", ".5"),
        (-1234567.5, "#,##0.00", "-1,234,567.50"),
        (1234567, '0.0,,"M"', "1.2M"),
        (0.125, "0.0%", "12.5%"),
        (-1234.5, r'"$"#,##0.00_);[Red]\("$"#,##0.00\)', "($1,234.50)"),
        (0, r'_(* #,##0_);_(* \(#,##0\);_(* "-"_);_(@_)', "-"),
        (9.9, r"#,##0.00\ [$€-407]", "9.90 €"),
        (date(2026, 3, 4), "mm-dd-yy", "3/4/2026"),
        (date(2026, 3, 4), "yyyy-mm-dd", "2026-03-04"),
        (date(2026, 3, 4), r"DD\.MM\.YY;@", "04.03.26"),
        (date(2026, 3, 4), r"[$-409]ddd\,\ d\ mmmm\ yyyy", "Wed, 4 March 2026"),
        (date(2026, 3, 4), r"[$-F800]dddd\,\ mmmm\ dd\,\ yyyy", "Wednesday, March 4, 2026"),
        (WHEN, "m/d/yy h:mm", "3/4/2026 15:07"),
        (WHEN, "yyyy-mm-dd hh:mm:ss", "2026-03-04 15:07:09"),
        (time(15, 7), "h:mm AM/PM", "3:07 PM"),
        (timedelta(hours=30, minutes=5), "[h]:mm", "30:05"),
        (True, "General", "TRUE"),
        ("007", "General", "007"),
        ("one_x000D_\ntwo", "General", "one\ntwo"),
    ],
)
def test_a_workbooks_cell_is_what_its_format_shows(value, code, shown):
    assert texts(read(workbook([["Note"], [(value, code)]]))) == [[shown]]


@pytest.mark.parametrize(
    ("locale", "shown"),
    [("en_GB", ["04/03/2026", "1,234.50", "1.5"]), ("de", ["04.03.2026", "1.234,50", "1,5"])],
)
def test_what_follows_the_computers_language_follows_the_browsers(locale, shown):
    content = workbook([["Customer", "Note"], [(date(2026, 3, 4), "mm-dd-yy"), (1234.5, "#,##0.00"), 1.5]])
    assert texts(read(content, locale)) == [shown]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (workbook([["Note"], ["#N/A"]]), "has the error #N/A"),
        (workbook([["Note"], ["=1+1"]]), "never worked out"),
        (workbook([["Note"], [(0.5, "# ?/?")]]), "has the format # ?/?"),
        ("Note\n4.00638E+12", "cut short"),
    ],
    ids=range(4),
)
def test_a_cell_that_cannot_be_trusted_says_so(content, words):
    assert words in read(content).rows[2][0].problem


def test_a_workbook_gives_the_sheet_and_the_rows_that_are_in_sight():
    book = Workbook()
    book.active.append(["Not this one"])
    book.active = sheet = book.create_sheet("March")
    for row in (["Customer", "Note"], ["Ann", "Late"], ["Bo", None], ["Cy", "Filtered out"]):
        sheet.append(row)
    sheet.merge_cells("B2:B3")
    sheet.row_dimensions[4].hidden = True
    sheet["XFD1048576"].number_format = "0.00"
    table = read(saved(book))
    assert texts(table) == [["Ann", "Late"], ["Bo", "Late"]]
    assert ["filtered out" in table.notes[0], "“March”" in table.notes[1]] == [True, True]


@given(
    st.text('0#?.,%;@"\\_*[]<>=$-/ ymdhsE+', max_size=12),
    st.floats(allow_nan=False, allow_infinity=False) | st.datetimes(),
)
def test_any_format_is_followed_or_refused(code, value):
    try:
        shown = (shown_number if isinstance(value, float) else shown_moment)(value, code, Locale("en"))
    except (UnknownFormat, ArithmeticError):
        return
    assert shown == shown.strip()


def test_a_cover_sheet_is_passed_over():
    book = Workbook()
    book.active.append(["Exported on Monday"])
    sheet = book.create_sheet("March")
    for row in [["Customer", "Note"], *ROWS]:
        sheet.append(row)
    table = read(saved(book))
    assert (texts(table), table.notes) == (ROWS, ["Only the sheet “March” was read."])


def test_a_total_at_the_foot_is_no_record():
    table = read(f"{CLEAN}Total:,2\n")
    assert (texts(table), table.notes) == (ROWS, ["Row 4 was left out, as it is a total."])
    assert len(read(f"{CLEAN}Total Energies,2\n").rows) == 3
