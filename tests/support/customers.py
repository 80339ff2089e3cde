"""Tasks on the help desk's customers, as screens and events in turn."""

from recorder.mining.actions import Action
from recorder.mining.alignment import align, merge_paths, step_key
from recorder.mining.merging import merge
from recorder.mining.screen_index import ScreenIndex
from tests.support.builders import control, did, page

NAMES = {"Acme": 101, "Globex": 102, "Initech": 103, "Umbrella": 104, "Umbrella Labs": 105}
CUSTOMERS = control("link", "Customers", href="/customers")
SAVE = control("button", "Save")


def field(name, value=""):
    return control("textbox", name, value=value, filled=bool(value))


def urgent(checked=False):
    return control("checkbox", "Urgent", checked=checked)


def edit(name):
    number = NAMES[name]
    return control(
        "link", "Edit", href=f"/customers/{number}", row=name, rect=(300, 30 * (number - 99), 60, 20)
    )


def customers(*more):
    return page("/customers", "Customers", CUSTOMERS, *map(edit, NAMES), *more)


def saved(name, *more):
    return customers(control("status", f"Saved the note for {name}."), *more)


def customer(name, note="", team="", is_urgent=False, *more):
    fields = [field("Note", note), field("Team", team), urgent(is_urgent)]
    return page(f"/customers/{NAMES[name]}", name, CUSTOMERS, *fields, SAVE, *more)


def add_note(name, note, *, team="Billing", is_urgent=False, from_list=True):
    empty = customer(name)
    items = [customers(), did("click", edit(name), customers())] if from_list else []
    items += [empty, did("input", field("Note"), empty, value=note)]
    items += [customer(name, note), did("input", field("Team"), empty, value=team)]
    if is_urgent:
        items += [customer(name, note, team), did("check", urgent(), empty, value="true")]
    return [*items, customer(name, note, team, is_urgent), did("click", SAVE, empty), saved(name)]


def order(number):
    return page(
        f"/orders/{number}", f"Order ORD-{number} for someone", control("link", "Refund", href="/refund")
    )


def refund_form(reference=""):
    return page("/refund", "Refund", field("Reference", reference), SAVE)


def refund(number):
    """The reference is read in the order's heading, and typed on the next page."""
    reference, done = f"ORD-{number}", page("/refund/done", "Refunded")
    return [
        *(order(number), did("click", order(number).elements[1], order(number))),
        *(refund_form(), did("input", field("Reference"), refund_form(), value=reference)),
        *(refund_form(reference), did("click", SAVE, refund_form()), done),
    ]


def merged(*performances):
    """As the services do it, with no database. The first is the latest."""
    atlas, keys, order, aligned = ScreenIndex(), [], [], []
    for items in reversed(performances):
        actions = [Action(items[i], items[i - 1], items[i + 1], atlas) for i in range(1, len(items), 2)]
        path = align(own := list(map(step_key, actions)), [(step, keys[step]) for step in order])
        for at, key in enumerate(own):
            if path[at] is None:
                path[at] = len(keys)
                keys.append(key)
        order = merge_paths([order, path])
        aligned.insert(0, dict(zip(path, actions, strict=True)))
    return merge(aligned)
