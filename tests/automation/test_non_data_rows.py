"""Rows of units and totals are told from records by their cells, in any language."""

from datetime import date

import pytest

from tests.automation.test_sheets import read
from tests.support.sheets import workbook


def roles(content):
    content = content.replace("|", "\n") if isinstance(content, str) else content
    return {number: cells[0].role for number, cells in read(content).rows.items() if cells[0].role}


@pytest.mark.parametrize(
    "content",
    [
        "Item,Town,Price|,,£|Lamp,Ely,12.50",
        "Ware;Gewicht;Fläche|;kg;m²|Tisch;12,5;2|Bank;8;1,2",
        "品名,金額,納期|,千円,年月日|机,120,2026年3月4日",
        "品名,重さ|（全角）,（ｋｇ）|机,12",
        "Товар,Вес|-,кг|Стол,12",
        "الصنف,الوزن|,كغ|طاولة,١٢",
        "Who,Paid,Due|text,number,YYYY-MM-DD|Ann,5,2026-03-04",
        "Who,Paid|name,EUR|Ann,5",
        "Who,Paid|,1000 EUR|Ann,5",
        "Who,Room|,m2|Ann,5",
        "Who,Note|(required),(optional)|Ann,Late",
        "Who,Paid|氏名,金額|Ann,5|Bo,7|Cy,n/a|Di,9",
        "Weight|kg|5|7|9",
        "Who,Paid|,%",
        workbook([["Who", "Due"], [None, "Datum"], ["Ann", (date(2026, 3, 4), "mmmm")]]),
    ],
    ids=range(15),
)
def test_a_row_of_units_is_marked(content):
    assert roles(content) == {2: "unit"}


def test_units_and_hints_may_take_two_rows():
    assert roles("Who,Paid|,net|,[EUR]|Ann,5|Bo,7") == {2: "unit", 3: "unit"}


@pytest.mark.parametrize(
    "content",
    [
        "Item,Price,Count|Sum of all,,|Lamp,5,1",
        "Who,Paid,Due|Ann,unknown,2026-03-04|Bo,5,2026-03-05|Cy,6,2026-03-06|Di,8,2026-03-07",
        "Who,Paid|Ann,n/a|Bo,5|Cy,n/a|Di,8|Ed,9|Flo,4",
        "Who,Paid|Ann,|Bo,5|Cy,7",
        "Who,Paid|Ann,-|Bo,5|Cy,7",
        "Who,Paid|Ann,$5|Bo,5|Cy,7",
        "Who,Paid|Ann,(5)|Bo,5|Cy,7",
        "Who,Room|Ann,B12|Bo,101|Cy,102|Di,104",
        "Who,Note|Ann,(see mail)|Bo,Late",
        "Who,Note|Ann,One|Bo,007",
        "Who,Currency,Paid|Ann,$,5|Bo,€,7",
        "Who,Town|Ann,Ely",
        "Id,Who|1,Ann|2,Bo|3,Cy",
        "Who,Paid|Ann,100|Bo,200|Cy,300",
        "Who,Paid,Due|Ann,1,2026-03-04|Bo,2,2026-03-04|Cy,4,2026-03-04|Di,7,2026-03-04",
        "Who,Paid|Ann,1|Bo,5|Total Energies,2",
    ],
)
def test_a_record_is_not(content):
    assert roles(content) == {}


@pytest.mark.parametrize(
    "content",
    [
        "Who,Paid|Ann,1|Bo,5|Total:,2",
        "Wer;Ort;Betrag|Ann;Ulm;1.200,50|Bo;Hof;99,50|Summe;;1.300,00",
        '氏名,金額|佐藤,"¥1,250"|鈴木,¥300|合計,"¥1,550"',
        "Kto,Ile,Kiedy|Ala,2,2026-03-04|Ola,3,2026-03-05|Razem,5,",
        workbook([["Who", "Paid"], ["Ann", 0.1], ["Bo", 12.2], [None, 12.3]]),
    ],
    ids=range(5),
)
def test_a_total_at_the_foot_is_marked(content):
    assert roles(content) == {4: "total"}
