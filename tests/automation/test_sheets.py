"""A file gives the cells that its person sees."""

from datetime import date, datetime, time, timedelta

import pytest
from babel import Locale
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from automation.batches.sheets import tables
from automation.batches.sheets.format_codes import UnknownFormat
from automation.batches.sheets.formats import number_cell
from core import limits
from core.errors import Invalid, TooLarge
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
        f"```csv\n{CLEAN}```\n",
    ],
    ids=range(11),
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(content):
    table = read(content)
    assert (table.header, texts(table)) == (["Customer", "Note"], ROWS)


def test_rows_have_the_spreadsheets_numbers_and_a_header_needs_no_known_name():
    table = read('Report\n\nWho;What\nAnn;"two\nlines"\n\nBo;1,5\n')
    assert (table.header, list(table.rows)) == (["Who", "What"], [4, 6])
    assert texts(table) == [["Ann", "two\nlines"], ["Bo", "1,5"]]
    assert table.notes == ["Row 3 is taken for the header. What is above it was left out."]


def test_a_number_with_an_exponent_and_all_its_digits_was_not_cut_short():
    assert read("Note\n1.25050E+03").rows[2][0].problem is None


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
    st.text('0#?.,%;@"\\_*[]<>=$-/ ymdhsE+gbaAP41', max_size=12),
    st.floats(allow_nan=False, allow_infinity=False) | st.floats(0, 60_000),
    st.sampled_from(["en", "ja", "zh_TW", "th"]),
)
def test_any_format_is_followed_or_refused(code, value, locale):
    try:
        shown = number_cell(value, code, Locale.parse(locale), WINDOWS_EPOCH).text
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


@pytest.mark.parametrize(
    ("locale", "code", "shown"),
    [
        ("ja", 31, "2026年3月4日"),
        ("ja", 58, "令和8年3月4日"),
        ("ja", 57, "R8.3.4"),
        ("ja", 55, "2026年3月"),
        ("ja", 33, "15時07分09秒"),
        ("ja", 14, "2026/3/4"),
        ("ko", 31, "2026년 03월 04일"),
        ("ko", 30, "03-04-26"),
        ("ko", 14, "2026-03-04"),
        ("zh_CN", 58, "3月4日"),
        ("zh_CN", 55, "下午3时07分"),
        ("zh_TW", 58, "115年3月4日"),
        ("zh_HK", 31, "2026年3月4日"),
        ("th", 81, "4/3/69"),
        ("en_US", 31, "3/4/2026"),
        ("de", 58, "04.03.2026"),
        ("en_US", 32, "15:07:09"),
        ("en_US", 47, "07:09.0"),
        ("en_US", '[$-411]ggge"年"m"月"d"日";@', "令和8年3月4日"),
        ("en_US", "[$-ja-JP]ggee.mm.dd", "令08.03.04"),
        ("en_US", '[$-411]ggge"年"', "令和8年"),
        ("en_US", '[$]ggge"年"m"月"', "令和8年3月"),
        ("ja", "ge/m/d", "R8/3/4"),
        ("ja", "m/d(aaa)", "3/4(水)"),
        ("ja", "ddd d-mmm", "Wed 4-Mar"),
        ("en_US", "[$-411]aaaa", "水曜日"),
        ("en_US", "[$-804]aaa", "三"),
        ("en_US", "[$-zh-TW]gge/mm/dd", "民國115/03/04"),
        ("en_US", "[$-107041E]d mmmm yyyy", "4 มีนาคม 2569"),
        ("en_US", "[$-th-TH,107]d/m/yy", "4/3/69"),
        ("en_US", "d/m/bbbb", "4/3/2569"),
        ("en_US", "e-mm-dd", "2026-03-04"),
        ("en_US", r"[$-407]d\. mmmm yyyy", "4. März 2026"),
        ("en_US", "[$-FC19]d mmmm", "4 марта"),
        ("de", "[$-en-US]mmmm d", "March 4"),
        ("de", "dd/mm/yyyy", "04.03.2026"),
        ("de", r"dd\/mm\/yyyy", "04/03/2026"),
        ("ja", "[$-x-sysdate]dddd, mmmm dd, yyyy", "2026年3月4日"),
        ("de", "[$-F400]h:mm:ss AM/PM", "15:07:09"),
        ("en_US", "[$-x-systime]h:mm:ss AM/PM", "3:07:09 PM"),
        ("en_US", "h:mm A/P", "3:07 P"),
        ("en_US", "hh:mm a/p", "03:07 p"),
        ("en_US", "[$-411]AM/PM h:mm", "午後 3:07"),
        ("en_US", "[$-412]AM/PM h:mm", "오후 3:07"),
        ("en_US", "yyyy-mm-ddThh:mm:ss.000Z", "2026-03-04T15:07:09.000Z"),
    ],
)
def test_a_date_is_shown_as_excel_in_that_language_shows_it(locale, code, shown):
    (cell,) = read(workbook([["Note"], [(WHEN, code)]]), locale).rows[2]
    assert (cell.text, cell.value, cell.problem) == (shown, WHEN.isoformat(), None)


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (date(2019, 4, 30), "[$-411]ggge年", "平成31年"),
        (date(2019, 5, 1), "[$-411]ggge年", "令和1年"),
        (date(2019, 5, 1), "[$-ja-JP-x-gannen]ggge年", "令和元年"),
        (date(1989, 1, 7), "[$-411]ge.m.d", "S64.1.7"),
        (date(2019, 6, 1), '[<43586][$-411]ggge年;[<43831]"令和元年"m月;[$-411]ggge年', "令和元年6月"),
        (time(0, 5), "h:mm A/P", "12:05 A"),
        (-1234.5, 44, "$(1,234.50)"),
        (5, '0 "days"', "5 days"),
        ("Sato", '@" 様"', "Sato 様"),
        ("Sato", "yyyy-mm-dd;@", "Sato"),
    ],
)
def test_the_edges_of_eras_halves_and_sections(value, code, shown):
    assert texts(read(workbook([["Note"], [(value, code)]]))) == [[shown]]


@pytest.mark.parametrize(
    ("value", "code"),
    [
        *[(WHEN, each) for each in (34, 55, 71, 23, "ggge年", "B2d/m/yyyy", "[$-1060401]d/m/yyyy")],
        *[(WHEN, each) for each in ("[DBNum1][$-804]m月d日", "[$-D07041E]d/m/yy", "[$-407]h:mm AM/PM")],
        *[(WHEN, each) for each in ("[$-zz-ZZ]mmmm", "TT.MM.JJJJ", "ว/ด/ปปปป")],
        (date(2019, 5, 1), "[$]ggge年"),
        (-3, "yyyy-mm-dd"),
        (0.5, "yyyy-mm-dd"),
        (12, "[DBNum2]General"),
        (12, 59),
        (0, "0;-0;;@"),
        ("Hidden", ";;;"),
    ],
)
def test_a_cell_whose_look_is_not_certain_is_refused_by_its_name(value, code):
    assert "in cell B2" in read(workbook([["Customer", "Note"], ["Ann", (value, code)]])).rows[2][1].problem


def test_a_built_in_date_counts_from_the_workbooks_own_first_day():
    book = Workbook()
    book.epoch = MAC_EPOCH
    book.active.append(["Note"])
    book.active.append([date(2026, 3, 4)])
    book.active["A2"]._style.numFmtId = 31
    assert texts(read(saved(book), "ja")) == [["2026年3月4日"]]
