"""On a page in another language, a control's markup finds it, and order alone never finds a write."""

import pytest

from core.resolver import find_element, with_lookalikes
from core.resolver.records import controls_of_records
from core.resolver.translation import is_translated
from core.screen.bindings import Record, Slot
from core.screen.elements import Element, Screen
from core.screen.targets import Target

MENUS = {"en": ["Home", "Orders", "People", "Help"], "fi": ["Koti", "Tilaukset", "Ihmiset", "Ohje"]}


def element(label, xpath, tag="button", markup=None, row=None, **attrs):
    role = "link" if tag == "a" else "button"
    return Element(
        ref=xpath, tag=tag, role=role, name=label, xpath=xpath, markup=markup, row=row, attrs=attrs
    )


def screen(language, *elements, url="/orders", declares=True):
    paths = zip(MENUS[language], ["/", "/orders", "/people", "/help"], strict=True)
    menu = [element(label, f"/nav[1]/a[{at}]", "a", href=path) for at, (label, path) in enumerate(paths)]
    return Screen(
        url=f"https://shop.example{url}", language=language if declares else "en", elements=[*elements, *menu]
    )


def recorded(own, on):
    return with_lookalikes(Target(dom=own, language=on.language), on)


def toolbar(labels, markups=(None, None)):
    return [element(label, f"/div[1]/button[{at}]", markup=markups[at]) for at, label in enumerate(labels)]


@pytest.mark.parametrize("declares", [True, False])
def test_an_icon_finds_a_write_wherever_it_stands_and_nothing_has_drifted(declares):
    then, now = toolbar(["Archive", "Erase"], ["a1.", "b2."]), toolbar(["Pyyhi", "Arkistoi"], ["b2.", "a1."])
    found = find_element(
        recorded(then[1], screen("en", *then)), screen("fi", *now, declares=declares), careful=True
    )
    assert (found.status, found.index, found.changes) == ("found", 0, [])


def test_order_alone_finds_a_read_and_only_offers_a_write():
    then, live = toolbar(["Summary", "History"]), screen("fi", *toolbar(["Yhteenveto", "Historia"]))
    target = recorded(then[1], screen("en", *then))
    assert find_element(target, live).index == 1
    assert find_element(target, live, careful=True).status == "ambiguous"


def test_a_reworded_button_is_no_translation():
    then, now = toolbar(["Archive", "Erase"], ["a1.", "b2."]), toolbar(["Archive", "Purge"], ["a1.", "b2."])
    target, live = recorded(then[1], screen("en", *then)), screen("en", *now)
    assert (is_translated(target, live), find_element(target, live, careful=True).index) == (False, None)


def test_a_button_in_its_other_state_is_not_taken():
    then = element("Suspend", "/main[1]/button[1]", **{"class": "button danger"})
    now = element("Palauta", "/main[1]/button[1]", **{"class": "button safe"})
    assert find_element(recorded(then, screen("en", then)), screen("fi", now), careful=True).index is None


def test_a_link_is_found_in_another_project_and_under_another_languages_path():
    then = element("New order", "/main[1]/a[1]", "a", href="/en/shops/north/orders/new")
    now = element("Uusi tilaus", "/main[1]/a[2]", "a", href="/fi/shops/south/orders/new")
    other = element("Tuo", "/main[1]/a[1]", "a", href="/fi/shops/south/orders/import")
    target = recorded(then, screen("en", then, url="/en/shops/north/orders"))
    assert (
        find_element(target, screen("fi", other, now, url="/fi/shops/south/orders"), careful=True).index == 1
    )


def rows(label, *names):
    return [
        element(label, f"/table[1]/tr[{at}]/td[2]/a[1]", "a", row=name, href="/do")
        for at, name in enumerate(names)
    ]


def test_a_rows_command_is_found_for_each_record_and_never_in_a_neighbours_place():
    then = rows("Erase", "Ann", "Bo")
    target, live = recorded(then[0], screen("en", *then)), screen("fi", *rows("Pyyhi", "Bo", "Cy"))
    members = controls_of_records(target, Record(slot=Slot(key="a", label="A"), by="row"), live, careful=True)
    assert [each.row for each in members] == ["Bo", "Cy"]
    assert find_element(target, screen("fi", *rows("Pyyhi", "Bo")), careful=True).index is None


@pytest.mark.parametrize(("names", "is_found"), [(["", ""], True), (["line", "line"], False)])
def test_two_buttons_that_post_the_same_are_one_control(names, is_found):
    twins = [
        element("Go", f"/form[1]/div[{at}]/button[1]", name=name, **{"form-method": "post"})
        for at, name in enumerate(names)
    ]
    page = screen("en", *twins)
    assert (find_element(recorded(twins[0], page), page, careful=True).status == "found") is is_found
