"""Finding a control by its markup, position and surroundings."""

import pytest

from core.resolver import find_element, same_wording, with_lookalikes
from core.screen.elements import Element, Screen
from core.screen.targets import Target
from tests.support.builders import control, on

HERE, BELOW, FAR = (600, 200, 90, 32), (600, 250, 90, 32), (1100, 640, 70, 28)
REST = [
    control("link", "Overview", rect=(20, 20, 90, 20)),
    control("button", "Reports", rect=(20, 60, 90, 32)),
]


def button(name, rect=HERE, **fields):
    return Element(**{"tag": "button", "role": "button", "name": name, "rect_px": rect} | fields)


def field(label, rect=HERE, **attrs):
    return Element(tag="input", role="textbox", name=label, rect_px=rect, attrs=attrs)


def find(target, *elements, **options):
    target = target if isinstance(target, Target) else on(target)
    return find_element(target, Screen(elements=[*elements, *REST]), **options)


def icon(rect, **attrs):
    return button(None, (*rect[:2], 32, 32), attrs=attrs)


@pytest.mark.parametrize(
    "live",
    [
        button("Delete", (600, 200, 32, 32), text=""),
        icon(HERE, title="Delete"),
        icon(HERE, icon="trash"),
        icon(HERE, **{"class": "btn btn-icon icon-trash"}),
        icon(HERE, id="btnDelete"),
        button("🗑", (600, 200, 32, 32)),
    ],
)
def test_text_that_became_an_icon_is_found(live):
    assert find(button("Delete", text="Delete"), live, icon(BELOW, icon="pencil")).index == 0


def test_another_icon_in_its_place_is_not_it():
    assert find(button("Edit"), icon(HERE, icon="trash")).status == "missing"
    assert find(icon(HERE, icon="pencil"), icon(HERE, icon="trash"), icon(BELOW, icon="pencil")).index == 1


def test_a_link_that_became_a_button_is_found():
    link = button("New ticket", tag="a", role="link", attrs={"href": "/tickets/new/"})
    found = find(link, button("New ticket", FAR))
    assert (found.index, found.changes) == (0, ["It is another kind of control."])


@pytest.mark.parametrize(
    "moved",
    [
        {"tag": "li", "role": "menuitem", "path": ["menu More actions"]},
        {"dialog": "Share report"},
        {"landmark": "banner"},
        {"frame_path": ["content"]},
    ],
)
def test_it_is_found_after_a_move(moved):
    recorded = button("Export report", landmark="main", nearby="Print Share")
    assert find(recorded, button("Export report", FAR, **moved), button("Print")).index == 0


def test_the_same_word_in_another_dialog_is_another_control():
    recorded = button("Confirm", dialog="Archive project")
    assert find(recorded, button("Confirm", dialog="Delete account")).status == "missing"
    assert find(recorded, button("Confirm")).status != "found"
    assert find(recorded, button("Confirm", dialog="Archive project group")).status != "found"
    assert find(recorded, button("Confirm"), button("Confirm", FAR, dialog="Archive project")).index == 1


def test_a_dialog_about_another_record_is_the_same_dialog():
    assert find(button("Delete", dialog="Delete “Ann”?"), button("Delete", dialog="Delete “Bo”?")).index == 0


@pytest.mark.parametrize("where", ["row", "path", "nearby"])
def test_a_row_is_known_by_its_record_and_not_by_its_place(where):
    def delete(record, place):
        said = {"row": record, "path": ["table", f"row {record}"], "nearby": f"{record} Active Edit"}[where]
        rect = (600, 200 + 40 * place, 90, 32)
        return button("Delete", rect, xpath=f"/html/body/table/tr[{place + 1}]/td[3]/button", **{where: said})

    recorded = delete("Ann Lee", 0)
    assert find(recorded, delete("Bo Chen", 0), delete("Cy Diaz", 1), delete("Ann Lee", 2)).index == 2
    assert find(recorded, delete("Bo Chen", 0), delete("Cy Diaz", 1)).status != "found"
    assert find(recorded, delete("Bo Chen", 0)).status != "found"


def test_a_lone_control_serves_any_record_only_if_it_was_alone_when_recorded():
    def order(number):
        delete = button("Delete", tag="a", role="link", attrs={"href": f"/orders/{number}/delete"})
        return [delete.replace(nearby=f"Order {number}"), button(f"Pay ${number}", BELOW)]

    for index, recorded in enumerate(order(1042)):
        assert find(recorded, *order(2077)).status == "ambiguous"
        assert find(with_lookalikes(on(recorded), Screen(elements=order(1042))), *order(2077)).index == index


def test_twins_are_told_apart_by_the_very_spot():
    twins = [button("Edit", (x, 200, 90, 32)) for x in (500, 600, 700)]
    assert find(twins[1], *twins).index == 1
    assert find(button("Edit", (650, 200, 90, 32)), *twins).status == "ambiguous"


def test_a_selector_that_still_matches_is_no_proof():
    place = {"selector": "#primary", "xpath": "/html/body/button[1]", "attrs": {"id": "primary"}}
    recorded = button("Save draft", **place)
    assert find(recorded, button("Delete project", **place)).status == "missing"
    assert find(recorded, button("Invite people", **place)).status != "found"
    assert find(button("Export contacts", **place), button("Export invoices", **place)).status != "found"
    assert find(recorded, button("Invite people", **place), button("Save draft", BELOW)).index == 1


@pytest.mark.parametrize(("one", "other"), [(":r1:", ":r2:"), ("ember412", "ember413"), ("mui-7", "mui-8")])
def test_a_generated_id_that_passed_to_a_neighbour_does_not_mislead(one, other):
    recorded = field("City", id=one)
    assert find(recorded, field("Street", id=one), field("City", BELOW, id=other)).index == 1
    assert find(recorded, field("Street", id=one)).status != "found"


def test_hashed_classes_say_nothing():
    def styled(name, rect, classes):
        return button(name, rect, attrs={"class": classes})

    live = [styled("Duplicate", HERE, "css-1wjnrbv"), styled("Preview", BELOW, "css-9k2x0a")]
    plain = [each.replace(attrs=None) for each in live]
    assert find(styled("Preview", HERE, "css-1wjnrbv"), *live) == find(button("Preview"), *plain)


def test_a_test_id_counts_for_less_when_many_share_it():
    def marked(name, rect):
        return button(name, rect, attrs={"data-testid": "action"})

    alone = find(marked("Statement", HERE), marked("Summary", HERE), button("Contacts", BELOW))
    shared = find(marked("Statement", HERE), marked("Summary", HERE), marked("Contacts", BELOW))
    assert alone.confidence > shared.confidence


def test_a_field_with_a_new_label_is_found_by_its_name():
    recorded = field("Company", id="id_company", name="company")
    renamed = field("Organisation", BELOW, id="id_company", name="company")
    found = find(recorded, field("Department", id="id_department", name="department"), renamed)
    assert (found.index, found.changes) == (1, ["It is now called “Organisation”."])


def test_a_field_that_fills_in_something_else_is_not_it():
    recorded = field("Street", name="billing_street")
    assert find(recorded, field("Street", name="shipping_street")).status == "ambiguous"


def test_a_link_with_a_new_label_is_found_by_its_address():
    recorded = control("link", "Customers", href="/customers/")
    assert find(recorded, control("link", "Clients", href="/customers/", rect=FAR)).index == 0


def test_a_word_that_stands_in_for_another_does_so_only_in_its_place():
    assert find(button("Save"), button("Apply")).index == 0
    assert find(button("Save"), button("Apply", FAR)).status != "found"
    assert find(button("Save", nearby="Apply Cancel"), button("Apply")).status != "found"


def test_a_dialogs_button_is_not_the_pages():
    assert find(button("Delete"), button("Delete", dialog="Delete user?"), button("Delete", BELOW)).index == 1
    assert find(button("Save", nearby="Profile"), button("Save", dialog="Cookies")).status == "ambiguous"


def test_a_heading_or_a_field_with_the_buttons_words_is_not_the_button():
    heading = control("heading", "Search", rect=BELOW)
    assert find(button("Search"), field("Search"), heading).status == "missing"


def test_a_control_and_its_wrappers_are_one_candidate():
    item = Element(tag="li", text="Invoices", xpath="/html/body/ul/li[2]", rect_px=HERE)
    link = item.replace(tag="a", xpath=f"{item.xpath}/a")
    found = find(link, item, link, item.replace(tag="span", xpath=f"{link.xpath}/span"))
    assert found.index == 1
    assert {each.index for each in found.candidates} & {0, 2} == set()


def test_a_custom_element_and_the_button_in_its_shadow_are_one_candidate():
    host = Element(tag="x-button", name="Duplicate", xpath="/html/body/x-button[1]", rect_px=FAR)
    inner = button("Duplicate", FAR, xpath="/button[1]", shadow_path=["x-button"])
    assert find(button("Duplicate"), host, inner).index == 1


def test_a_menu_with_an_actions_word_is_not_the_action():
    menu = button("Publish", FAR, role="menuitem", state={"expanded": False})
    assert find(button("Publish"), menu).status != "found"


def test_one_command_in_a_menu_and_on_a_toolbar_is_no_reason_to_ask():
    live = [button("Split table", FAR, role="menuitem"), button("Split this table", (900, 20, 20, 20))]
    assert find(button("Split table", role="link"), *live).status == "found"


def test_a_label_that_lost_its_first_word_is_another_control():
    def recorded(label):
        return with_lookalikes(on(button(label)), Screen(elements=[button(label)]))

    assert find(recorded("Reindex server"), button("Server", FAR)).status != "found"
    assert find(recorded("Reindex server"), button("Reindex search server", FAR)).index == 0
    assert find(recorded("Refresh notebook list"), button("Refresh files", FAR)).index == 0
    assert find(recorded("Add notebook"), button("Add file", FAR)).status != "found"


def test_what_is_clearly_another_recorded_target_is_a_poor_candidate():
    short, long = button("Export"), button("Export contacts", BELOW)
    assert find(short, long).status == "found"
    assert find(short, long, others=[on(long)]).status != "found"
    assert find(short, short, long, others=[on(short), on(long)]).index == 0


def test_a_neighbour_from_the_recording_does_not_pass_for_the_target_once_that_has_gone():
    billing, shipping = field("Street").replace(nearby="Billing"), field("Street", BELOW)
    target = with_lookalikes(on(billing), Screen(elements=[billing, shipping, *REST]))
    assert [each.rect_px for each in target.lookalikes] == [BELOW]
    assert find(target, shipping).status != "found"
    assert find(target, shipping, billing).index == 1


def test_twins_that_are_no_records_keep_their_order():
    before = [field("Filter", rect) for rect in (HERE, BELOW)]
    after = [field("Filter", (100, y, 200, 40)) for y in (500, 700)]
    target = with_lookalikes(on(before[1]), Screen(elements=before))
    assert (find(target, *after).index, find(before[1], *after).status) == (1, "ambiguous")
    assert find(target, *after, field("Filter", (100, 900, 200, 40))).status == "ambiguous"


def test_a_label_may_take_words_from_its_surroundings():
    live = [button("Remove selected permissions"), button("Remove selected groups", FAR)]
    assert find(button("Remove", nearby="Chosen groups"), *live).index == 1


def test_a_rows_control_may_stop_naming_its_record():
    def rows(role, label):
        return [control(role, label and label.format(name), row=name) for name in ("Ann", "Bo")]

    assert find(rows("checkbox", "{}")[1], *rows("checkbox", "Select")).index == 1
    assert find(rows("checkbox", None)[1], *rows("checkbox", "Select this record")).index == 1
    assert find(rows("link", "Edit {}")[1], *rows("menuitem", "Edit")).index == 1


def test_a_screen_without_the_target_gives_it_no_lookalikes():
    assert with_lookalikes(on(button("Save")), Screen(elements=[button("Save changes")])).lookalikes is None


def test_it_is_found_among_thousands():
    rows = [
        button(action, (600 + 100 * column, 40 * row, 90, 32), row=f"Customer {row}")
        for row in range(1500)
        for column, action in enumerate(("Edit", "Remove"))
    ]
    assert find(button("Delete", row="Customer 1207"), *rows).index == 2 * 1207 + 1


def recorded_beside(target, *others):
    return with_lookalikes(on(target), Screen(elements=[target, *others, *REST]))


@pytest.mark.parametrize(
    ("heading", "stood_there", "is_found"),
    [("Add redirect", False, True), ("Edit redirect", False, False), ("Add redirect", True, False)],
)
def test_save_may_become_what_its_form_is_for(heading, stood_there, is_found):
    save = button("Save", nearby=heading, attrs={"type": "submit"})
    create = button("Create", FAR, nearby="Redirect", attrs={"type": "submit"})
    assert (find(recorded_beside(save, *[create] * stood_there), create).status == "found") == is_found


@pytest.mark.parametrize(("rect", "is_found"), [((580, 198, 32, 36), True), ((1100, 640, 32, 36), False)])
def test_a_bare_arrow_may_become_a_labelled_menu_in_its_place(rect, is_found):
    arrow = Element(tag="div", attrs={"class": "dropdown-toggle", "icon": "up"}, rect_px=(*HERE[:2], 32, 32))
    menu = button("More actions", rect, attrs={"class": "ui-dropdown__toggle"}, state={"expanded": False})
    assert (find(recorded_beside(arrow), menu).status == "found") == is_found


@pytest.mark.parametrize(("label", "is_found"), [("More options", True), ("Fewer options", False)])
def test_a_menus_button_may_stop_saying_that_it_shows(label, is_found):
    old = Element(tag="a", role="link", name="View more options", rect_px=HERE)
    menu = button(label, FAR, state={"expanded": False})
    assert (find(recorded_beside(old), menu).status == "found") == is_found


def test_a_desktop_fields_caption_is_not_mistaken_for_it():
    box = Element(role="textbox", name="Customer", rect_px=(33, 130, 336, 34))
    caption = Element(name="Customer", rect_px=(33, 105, 336, 17))
    found = find(recorded_beside(box, caption), box.replace(rect_px=(33, 130, 496, 34)))
    assert (found.status, found.index) == ("found", 0)


def test_a_footers_link_is_not_taken_for_the_headers():
    header, footer = (Element(role="link", name="Contact", rect_px=(40, top, 80, 20)) for top in (60, 4000))
    assert [find(header, each).status == "found" for each in (header, footer)] == [True, False]


@pytest.mark.parametrize(("recorded", "is_found"), [("x-icon", True), ("trash", False)])
def test_a_wrappers_class_does_not_say_which_icon_was_recorded(recorded, is_found):
    old, new = (
        Element(
            tag="button", role="button", attrs={"icon": each}, xpath="/p[1]/button[1]", rect_px=(9, 9, 30, 30)
        )
        for each in (recorded, "check")
    )
    assert same_wording(on(old), on(new)) == is_found
