"""Generated text and tables read back as they were saved."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from infra.text_files import decode, read_csv

seeded = settings(derandomize=True, deadline=None, max_examples=150)

PRINTABLE = st.characters(categories=["L", "M", "N", "P", "S", "Zs"])
TEXTS = st.text(PRINTABLE | st.sampled_from("abc ,\t\r\n"), min_size=1, max_size=60)
# Spaces after a delimiter are dropped on purpose, so no cell begins with one.
CELLS = st.text("ab1é語 ,;\t|\"'\n", max_size=8).map(str.strip)
TABLES = st.integers(2, 4).flatmap(
    lambda width: st.lists(st.lists(CELLS, min_size=width, max_size=width), min_size=1, max_size=6)
)
HEADER = ["Name", "Note", "Sum", "Date"]


@seeded
@given(
    TEXTS, st.sampled_from([("", "utf-8"), *(("\ufeff", f"utf-{each}") for each in ("8", "16-le", "16-be"))])
)
def test_unicode_as_notepad_saves_it_is_read_exactly_and_with_no_note(text, saved_as):
    mark, encoding = saved_as
    assert decode((mark + text).encode(encoding)) == (text, [])


@seeded
@given(TABLES, st.sampled_from(",;\t"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), st.booleans())
def test_a_table_as_excel_saves_it_is_read_cell_for_cell(rows, delimiter, quoting, names_its_delimiter):
    rows = [HEADER[: len(rows[0])], *rows]
    csv.writer(file := io.StringIO(), delimiter=delimiter, quoting=quoting).writerows(rows)
    text = f"sep={delimiter}\r\n" * names_its_delimiter + file.getvalue()
    assert list(read_csv(text, HEADER.__contains__)) == rows


@seeded
@given(st.lists(st.text("ab1 ,;|", min_size=1, max_size=8).map(str.strip).filter(bool), max_size=6))
def test_the_values_of_a_single_column_are_never_split(values):
    rows = [["Name"], *([each] for each in values)]
    assert list(read_csv("\r\n".join(["Name", *values]), HEADER.__contains__)) == rows


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *(("cp1252", each) for each in ("Muñoz", "Ibáñez", "Núñez", "Mª", "£5", "½", "Zoë")),
        *(("cp1250", each) for each in ("Łukasz", "Dvořák", "Kőrösi", "Bălan")),
    ],
)
def test_one_accented_word_is_enough_to_read_a_code_page(encoding, name):
    text = f"Customer,Note\r\n{name} Lee,Late again\r\nBo Chan,007\r\n"
    assert decode(text.encode(encoding))[0] == text
