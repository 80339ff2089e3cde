"""A made-up day of work in a help desk, as a log with its true segments."""

from core.screen.events import Event
from tests.support.builders import APP


def act(kind, path, role, name, value=None, **fields):
    return Event(
        type=kind, url=APP + path, target={"dom": {"role": role, "name": name, **fields}}, value=value
    )


def through_the_menu(path, name):
    return act("click", path, "link", name, landmark="navigation", attrs={"href": f"/{name.lower()}"})


def open_row(path, number, name):
    return act("click", path, "link", name, attrs={"href": f"{path}/{number}"}, row=name)


def add_user(path, n, random):
    admin = [act("check", "/users/new", "checkbox", "Administrator", "true")] if random.random() < 0.3 else []
    return "/users", [
        through_the_menu(path, "Users"),
        act("click", "/users", "link", "Add user"),
        act("input", "/users/new", "textbox", "Name", f"Person {n}"),
        act("input", "/users/new", "textbox", "Email", f"p{n}@example.com"),
        *admin,
        act("click", "/users/new", "button", "Create"),
    ]


def on_a_user(path, n, random):
    return [
        through_the_menu(path, "Users"),
        act("input", "/users", "searchbox", "Search", f"p{n}"),
        act("key", "/users", "searchbox", "Search", "Enter"),
        open_row("/users", n, random.choice(["Ann", "Bo", "Cy", "Di"])),
    ]


def change_role(path, n, random):
    role = act("select", f"/users/{n}", "combobox", "Role", random.choice(["Agent", "Lead"]))
    return "/users", [*on_a_user(path, n, random), role, act("click", f"/users/{n}", "button", "Save")]


def remove_user(path, n, random):
    return "/users", [
        *on_a_user(path, n, random),
        act("click", f"/users/{n}", "link", "Delete"),
        act("input", f"/users/{n}/delete", "textbox", "Reason", "Left"),
        act("click", f"/users/{n}/delete", "button", "Yes, delete"),
    ]


def refund(path, n, random):
    return "/refunds/done", [
        through_the_menu(path, "Orders"),
        open_row("/orders", n, f"Order {n}"),
        act("copy", f"/orders/{n}", "textbox", "Total", f"{n}.00"),
        through_the_menu(f"/orders/{n}", "Refunds"),
        act("paste", "/refunds", "textbox", "Amount", f"{n}.00"),
        act("click", "/refunds", "button", "Next"),
        act("input", "/refunds/review", "textbox", "Note", f"For order {n}"),
        act("click", "/refunds/review", "button", "Übermitteln"),
    ]


def look_up(path, n, random):
    return "/reports/weekly", [
        through_the_menu(path, "Reports"),
        act("click", "/reports", "link", "Weekly"),
        act("click", "/reports/weekly", "tab", "By agent"),
    ]


TASKS = (add_user, change_role, remove_user, refund, look_up)
STRAYS = ("Help", "Zoom", "Profile", "Sort", "Columns", "Print view", "Shortcuts", "What is new")


def day(random, times=4, strays=0.0, tasks=TASKS):
    """`strays` is the chance of a stray click before each action but a task's first."""
    events, truth, path = [], [], "/"
    for number, task in enumerate(random.sample([*tasks] * times, len(tasks) * times), 100):
        start = len(events)
        path, actions = task(path, number, random)
        for at, action in enumerate(actions):
            if at and random.random() < strays:
                events.append(act("click", action.url.removeprefix(APP), None, random.choice(STRAYS)))
            events.append(action)
        truth.append((start, len(events), task.__name__))
    return events, truth
