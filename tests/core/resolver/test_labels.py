"""Finding a control whose label has changed, on screens with three levels of detail."""

import pytest

from core.resolver import find_element
from core.screen.elements import Element, Screen
from tests.support.builders import on

NEIGHBOURS = ("Overview", "Reports", "Team calendar")


def bare(label, _):
    return Element(role="button", name=label)


def boxed(label, place):
    return bare(label, place).replace(rect_px=(40 + 130 * place, 300, 40 + 7 * len(label), 32))


def described(label, place):
    return boxed(label, place).replace(
        tag="button",
        text=label,
        attrs={"class": "btn", "type": "button"},
        landmark="main",
        selector=f".toolbar > button:nth-child({place + 1})",
        xpath=f"/html[1]/body[1]/main[1]/div[2]/button[{place + 1}]",
    )


@pytest.fixture(params=[bare, boxed, described])
def find(request):
    """Return a search in which the first live label has the recorded control's position."""
    button = request.param

    def find(recorded, *live, gap=0):
        elements = [button(label, place + gap * bool(place)) for place, label in enumerate(live)]
        elements += [button(label, place - 3) for place, label in enumerate(NEIGHBOURS)]
        return find_element(on(button(recorded, 0)), Screen(elements=elements))

    return find


SAME = {
    "case and accent": [
        ("Save", "SAVE"),
        ("Resume", "Résumé"),
        ("Créer", "CREER"),
        ("Schließen", "SCHLIESSEN"),
        ("Übersicht", "Ubersicht"),
        ("Löschen", "LOESCHEN"),
        ("Sign-in", "Sign in"),
        ("Export", "Export…"),
        ("حفظ", "حِفْظ"),
        ("إعدادات", "اعدادات"),
        ("ＰＤＦ", "pdf"),
    ],
    "count": [
        ("Inbox (3)", "Inbox (12)"),
        ("Inbox", "Inbox (12)"),
        ("Cart 2", "Cart"),
        ("Notifications 9", "Notifications 99+"),
        ("3 comments", "14 comments"),
        ("1 comment", "2 comments"),
        ("Delete 2 items", "Delete 5 items"),
        ("收件箱（3）", "收件箱（12）"),
        ("الوارد (٣)", "الوارد (١٢)"),
    ],
    "longer": [
        ("Save", "Save changes"),
        ("Add", "Add user"),
        ("Add user", "Add a new user"),
        ("Export", "Export to CSV"),
        ("Download", "Download invoice"),
        ("Search tickets", "Search"),
        ("Orders", "Your orders"),
        ("Import", "Importctrl-i"),
        ("Print", "Print (Ctrl+Shift+P)"),
        ("Save ⌘S", "Save Ctrl+S"),
        ("Cut selected cells", "Cut this cell (X)"),
        ("Delete CellsD,D", "Delete Cell D, D"),
        ("Speichern", "Änderungen speichern"),
        ("保存", "保存更改"),
        ("حفظ", "حفظ التغييرات"),
    ],
    "synonym": [
        ("Log out", "Sign out"),
        ("Login", "Sign in"),
        ("Delete", "Remove"),
        ("Settings", "Preferences"),
        ("New ticket", "Create ticket"),
        ("Next", "Continue"),
        ("Edit profile", "Change profile"),
        ("Register", "Sign up"),
        ("Basket", "Cart"),
        ("Löschen", "Entfernen"),
        ("删除", "移除"),
    ],
}
DIFFERENT = {
    "opposite": [
        ("Log in", "Log out"),
        ("Enable alerts", "Disable alerts"),
        ("Import", "Export"),
        ("Approve request", "Reject request"),
        ("Add member", "Remove member"),
        ("Next page", "Previous page"),
        ("Transfer to savings", "Transfer from savings"),
        ("Move up", "Move down"),
        ("Zoom in", "Zoom out"),
        ("Upload file", "Download file"),
        ("Mark as read", "Mark as unread"),
        ("Sort ascending", "Sort descending"),
        ("Anmelden", "Abmelden"),
        ("启用", "禁用"),
        ("تسجيل الدخول", "تسجيل الخروج"),
    ],
    "negation": [
        ("Save", "Don't save"),
        ("Publish", "Unpublish"),
        ("Subscribe", "Unsubscribe"),
        ("Lock account", "Unlock account"),
        ("Connect", "Disconnect"),
        ("Activate", "Deactivate"),
        ("Taxable", "Non-taxable"),
        ("Spam", "Not spam"),
        ("Close", "Close without saving"),
        ("Speichern", "Nicht speichern"),
        ("Sperren", "Entsperren"),
        ("保存", "不保存"),
        ("订阅", "取消订阅"),
        ("حفظ", "عدم الحفظ"),
    ],
    "scope": [
        ("Delete", "Delete all"),
        ("Delete all", "Delete"),
        ("Reply", "Reply all"),
        ("Delete", "Delete account"),
        ("Mark as read", "Mark all as read"),
        ("Delete selected", "Delete all"),
        ("Sign out", "Sign out everywhere"),
        ("Delete", "Delete permanently"),
        ("Save", "Save and close"),
        ("Löschen", "Alle löschen"),
        ("删除", "全部删除"),
        ("حذف", "حذف الكل"),
    ],
    "another thing": [
        ("Add user", "Add group"),
        ("Delete comment", "Delete account"),
        ("Export CSV", "Export PDF"),
        ("Edit Alice", "Edit Alina"),
        ("Invoice #1041", "Invoice #1042"),
        ("Save", "Archive"),
        ("Import users", "Users"),
        ("Plan A", "Plan B"),
        ("Address line 1", "Address line 2"),
        ("Refund $10.00", "Refund $250.00"),
        ("Delete after 30 days", "Delete after 7 days"),
        ("Rechnung 1042 löschen", "Rechnung 1043 löschen"),
        ("Run all", "Run all above"),
        ("Run Ctrl+Enter", "Run Shift+Enter"),
        ("Billing", "Shipping"),
        ("客户", "订单"),
        ("Rechnung", "Richtung"),
        ("العملاء", "العملات"),
    ],
}


def pairs(kinds):
    cases = [pytest.param(*pair, id=f"{kind}: {'/'.join(pair)}") for kind in kinds for pair in kinds[kind]]
    return pytest.mark.parametrize(("old", "new"), cases)


@pairs(SAME)
def test_the_same_control_is_found(find, old, new):
    assert find(old, new).index == 0


@pairs(SAME)
def test_the_same_control_is_found_when_another_has_taken_its_place(find, old, new):
    assert find(old, "Statistics", new, gap=3).index == 1


@pairs(DIFFERENT)
def test_another_control_in_its_place_is_not_it(find, old, new):
    assert find(old, new).status != "found"


@pairs(DIFFERENT)
def test_it_is_found_beside_the_one_that_took_its_place(find, old, new):
    assert find(old, new, old, gap=3).index == 1


@pytest.mark.parametrize(("old", "new"), [("Submit", "Submit request"), ("Delete", "Delete ticket")])
def test_a_verb_that_changes_data_may_gain_an_object_where_it_stands(find, old, new):
    assert find(old, new).index == 0


def test_a_verb_that_gained_an_object_and_moved_is_ambiguous():
    moved = Screen(elements=[boxed("Delete ticket", 5)])
    assert find_element(on(boxed("Delete", 0)), moved).status == "ambiguous"
