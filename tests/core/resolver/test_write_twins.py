"""A control that may write is told from its twins by what the page says of it, and never by position."""

import pytest

from core.resolver import find_element, with_lookalikes
from core.resolver.sameness import build_target
from core.screen.elements import Element, Screen
from guidance.engine.picks import create_pick, find_picked
from tests.support.builders import on

pytestmark = pytest.mark.usefixtures("word_lists")

# The label, what every item says, and the items. The third is the recorded one, and the fourth its neighbour.
LISTS = [
    (
        "Fjern",
        "0 nøkler henger på denne tavlen",
        ["loft", "bod", "øst-garasje", "øst-garderobe", "uthus", "hall"],
    ),
    (
        "消す",
        "この棚には箱がありません",
        ["屋根裏", "地下室", "北側の食品庫", "北側の食器庫", "物置", "書斎"],
    ),
    ("消す", "定期券", ["電車", "船", "バス", "パス", "飛行機", "車"]),
    (
        "إزالة",
        "لا توجد صناديق هنا",
        ["القبو", "السطح", "مخزن الشمال", "مخزن الشمال الجديد", "الفناء", "المكتب"],
    ),
    ("ลบ", "ไม่มีรายการ", ["น้ำ", "ไฟ", "ข่าว", "ข้าว", "ดิน", "ลม"]),
    ("Delete", "Released", ["v1.8", "v1.9", "v1.10", "v11.0", "v12", "v13"]),
]


def in_a_list(name, usual):
    return "ul[1]/li", {"nearby": f"{name}\n{usual}"}


def in_one_line(name, usual):
    return "div[2]/div", {"nearby": f"{usual} {name}"}


def on_a_later_line(name, usual):
    return "div[2]/section", {"nearby": f"{usual}\n{name}"}


def in_a_table(name, usual):
    return "table[1]/tr", {"row": name, "nearby": usual}


@pytest.fixture(params=[in_a_list, in_one_line, on_a_later_line, in_a_table])
def layout(request):
    return request.param


def controls(layout, label, usual, names):
    """Return one link for each name. Their ids, names and addresses depend only on their position."""
    made = []
    for place, name in enumerate(names):
        path, said = layout(name, usual)
        attrs = {"id": f"drop-{place}", "name": f"items[{place}]", "href": f"?drop={place}"}
        xpath = f"/html[1]/body[1]/{path}[{place + 1}]/a[1]"
        where = {"xpath": xpath, "rect_px": (600, 100 + 40 * place, 60, 20)}
        made.append(Element(ref=str(place), tag="a", role="link", name=label, attrs=attrs, **where, **said))
    return made


def scripted(elements):
    return [each.replace(attrs={"href": "#"}) for each in elements]


def recorded(elements, index):
    return with_lookalikes(on(elements[index]), Screen(elements=elements))


def find(target, elements):
    return find_element(target, Screen(elements=elements), careful=True)


@pytest.mark.parametrize(("label", "usual", "names"), LISTS)
@pytest.mark.parametrize("coded", [list, scripted])
def test_the_neighbour_of_a_record_that_has_gone_is_not_found(layout, coded, label, usual, names):
    before = coded(controls(layout, label, usual, names))
    for target in (recorded(before, 2), on(before[2])):
        assert find(target, before).index == 2
        for left in ([*names[:2], *names[3:]], names[3:4], names[3:5]):
            assert find(target, coded(controls(layout, label, usual, left))).status != "found"
        assert find(target, coded(controls(layout, label, usual, names[::-1]))).index in (3, None)


@pytest.mark.parametrize(("label", "usual", "names"), LISTS)
def test_a_record_is_found_where_it_has_moved_to(layout, label, usual, names):
    target = recorded(scripted(controls(layout, label, usual, names)), 2)
    assert find(target, scripted(controls(layout, label, usual, names[::-1]))).index == 3
    assert find(target, scripted(controls(layout, label, usual, names[2:3]))).index == 0


@pytest.mark.parametrize("layout", [in_a_list, in_a_table])
def test_no_other_record_is_offered_for_one_that_has_gone(layout):
    label, usual, names = LISTS[1]
    target = recorded(scripted(controls(layout, label, usual, names)), 2)
    remaining = scripted(controls(layout, label, usual, [*names[:2], *names[3:]]))
    assert find(target, remaining).status == "missing"


def test_the_last_item_of_a_list_may_have_only_the_heading_near_it():
    before = scripted(controls(in_a_list, *LISTS[0]))
    assert find(recorded(before, 0), [before[0].replace(nearby="Tavler")]).status != "found"


def test_what_every_item_said_may_change():
    label, usual, names = LISTS[0]
    target = recorded(scripted(controls(in_a_list, label, usual, names)), 2)
    assert find(target, scripted(controls(in_a_list, label, usual.replace("0", "2"), names))).index == 2


def test_twins_that_only_their_position_tells_apart_are_for_a_person(layout):
    twins = scripted(controls(layout, "Fjern", "Ny", ["Kari", "Kari"]))
    for target in (recorded(twins, 0), on(twins[0])):
        assert find(target, twins).status == "ambiguous"
    assert find(recorded(twins, 0), twins[:1]).status == "ambiguous"


@pytest.mark.parametrize("attrs", [{"id": "book"}, {"href": "rooms/7/book"}])
def test_twins_in_frames_that_nothing_tells_apart_are_for_a_person(attrs):
    one = Element(
        role="button", name="予約", attrs=attrs, xpath="/html[1]/body[1]/a[1]", frame_path=["iframe"]
    )
    twins = [one.replace(rect_px=(x, 100, 60, 20)) for x in (20, 420)]
    for target in (recorded(twins, 1), on(twins[1])):
        assert find(target, twins).status == "ambiguous"


def test_twins_are_told_apart_by_a_name_in_the_code():
    def forms(heading):
        save = Element(role="button", name="Lagre")
        return [
            save.replace(attrs={"id": name}, nearby=f"{name} {heading}", rect_px=(20, y, 60, 20))
            for name, y in (("profil", 100), ("passord", 400))
        ]

    assert find(recorded(forms("Kari"), 1), forms("Ola")).index == 1
    assert find(recorded(forms("Kari"), 1), forms("Ola")[:1]).status != "found"


def test_one_link_above_and_below_a_record_is_found_on_another_record():
    def toolbars(number):
        link = Element(tag="a", role="link", name="Slett", attrs={"href": f"/saker/{number}/slett"})
        return [
            link.replace(xpath=f"/html[1]/div[{at}]/a[1]", rect_px=(900, 100 * at, 60, 20)) for at in (1, 5)
        ]

    assert find(recorded(toolbars(5), 0), toolbars(8)).index == 0


def test_a_persons_choice_stays_with_its_item():
    label, usual, names = LISTS[1]
    before, after = (
        Screen(elements=scripted(controls(in_a_list, label, usual, each))) for each in (names, names[::-1])
    )
    pick = create_pick("chosen", build_target(before.elements[2], before), before)
    assert find_picked(pick, after, is_used=False) == after.elements[3]
    replaced = Screen(elements=scripted(controls(in_a_list, label, usual, [*names[:2], *names[3:], "車庫"])))
    assert find_picked(pick, replaced, is_used=False) is None
