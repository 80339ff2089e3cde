"""Loops and reading in a tracker that the server draws as plain tables. Its own data judges.

A row begins with a number or an age, and links to `case7` by its title. Rows stand in groups, pages go by an
offset, and the first page has an address of its own.
"""

from functools import cache
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.support.logic import Editor

FOLDERS = []
PAGE = 3
TITLES = {98: "Door sticks", 99: "Lamp flickers", 12: "Tap drips", 4: "Fan hums", 5: "Roof leaks"}
FIRST, LIST = "/api/", "/api/cases?start=0"


class Cases:
    """Call it as a `Backend`'s `answer`. `closed` has a number for each case that was saved as closed."""

    def __init__(self, columns=("Number", "Age", "Title"), locked=()):
        self.columns, self.locked, self.closed, self.is_broken = columns, locked, [], False

    def __call__(self, request):
        address = urlsplit(request.path)
        if not (number := address.path.removeprefix("/api/case")).isdecimal():
            return self.listing(int(dict(parse_qsl(address.query)).get("start", 0)))
        if request.method == "GET":
            return self.form(int(number), "<p role=status>The case has been saved.</p>" * bool(address.query))
        self.closed += [int(number)] * (request.body["status"] == "closed")
        return 303, {"Location": f"case{number}?saved"}, ""

    def listing(self, start):
        if start and self.is_broken:
            return page("Cases", "Cases", "<p>Come back later.</p>")
        header = "".join(f"<th>{each}</th>" for each in (*self.columns, "Owner"))
        rows = "".join(map(self.row, list(TITLES)[start:][:PAGE]))
        group = f"<tr><th colspan={len(self.columns) + 1}>Group {start}</th></tr>"
        more = f"<a href='cases?start={start + PAGE}&size={PAGE}'>next</a>" * (start + PAGE < len(TITLES))
        return page("Cases", "Cases", f"<table><tr>{header}</tr>{group}{rows}</table><p>{more}</p>")

    def row(self, number):
        title = TITLES[number] if number in self.locked else f"<a href=case{number}>{TITLES[number]}</a>"
        age = f"{len(self.closed)} minutes ago" if self.closed else "just now"
        cells = {"Number": number, "Age": age, "Title": title}
        return f"<tr>{''.join(f'<td>{cells[each]}</td>' for each in self.columns)}<td>Ann</td></tr>"

    def form(self, number, notice):
        status = "<option>open<option" + " selected" * (number in self.closed) + ">closed"
        fields = f"""<tr><th>Title</th><td colspan=3><input name=title value="{TITLES[number]}"></td></tr>
            <tr><th>Priority</th><td><select name=priority><option>low<option>high</select></td>
            <th>Status</th><td><select name=status>{status}</select></td></tr>"""
        form = f"<form method=post action=case{number}><table>{fields}</table><button>Save</button></form>"
        return page(f"Case {number}", f"Case{number} Editing", f"{notice}{form}<p>Seen 4 or 5 times.</p>")


def page(title, heading, content):
    start = f"<!doctype html><html lang=en><title>{title}</title><nav><a href={FIRST}>Home</a></nav>"
    return 200, {}, f"{start}<main><h1>{heading}</h1>{content}</main>"


def open_case(me):
    me.click(me.page.get_by_role("link", name="Lamp flickers"))


def close(me):
    open_case(me)
    me.choose(me.page.locator("[name=status]"), "closed")
    me.click("Save")
    me.see("The case has been saved.")


@pytest.fixture(scope="module")
def editor_of(desk, regular, runner, open_backend):
    def record(path, task, *columns):
        open_backend.answer = Cases(*columns)
        return Editor(desk, regular, runner.record(open_backend.url + path, task, alone=True))

    return record


@pytest.fixture(scope="module")
def closing(editor_of):
    @cache
    def build(columns=("Number", "Age", "Title"), path=LIST):
        editor = editor_of(path, close, columns)
        # A field is named by the heading beside it, and not by the first in its row.
        assert "“Status”" in editor.steps[1]["instruction"]
        editor.add("repeat", rows_of=1)
        return editor.publish()

    return build


def results(desk, run):
    return desk.api.get(f"executions/{run.execution['id']}/results/")


@pytest.mark.parametrize(
    ("columns", "path", "names"),
    [
        (("Number", "Age", "Title"), LIST, list(map(str, TITLES))),
        (("Age", "Title"), LIST, list(TITLES.values())),
        (("Title", "Age"), LIST, list(TITLES.values())),
    ],
)
def test_each_row_is_opened_by_its_own_link(desk, runner, backend, closing, columns, path, names):
    procedure = closing(columns, path)
    backend.answer = app = Cases(columns)
    run = runner.run(procedure)
    assert (app.closed, run.execution["outcome"]) == (list(TITLES), "verified"), run.ending.reason
    assert [each["name"] for each in results(desk, run)["rows"]] == names


def test_a_row_without_the_control_is_named_and_the_run_is_not_verified(desk, runner, backend, closing):
    procedure = closing(("Number", "Age", "Title"), LIST)
    backend.answer = app = Cases(locked=[98, 5])
    run = runner.run(procedure)
    assert (app.closed, run.execution["outcome"]) == ([99, 12, 4], "failed"), run.ending.reason
    skipped = [each["summary"] for each in results(desk, run)["rows"] if each["outcome"] == "skipped"]
    assert skipped == ["98 · just now · Door sticks · Ann", "5 · just now · Roof leaks · Ann"]


def test_nothing_is_done_if_most_rows_lack_the_control(runner, backend, closing):
    procedure = closing(("Number", "Age", "Title"), LIST)
    backend.answer = app = Cases(locked=[98, 12, 5])
    run = runner.run(procedure, step_seconds=4)
    assert app.closed == []
    assert "3 of the list’s 5 rows, such as “98 · just now · Door sticks" in run.ending.reason


def test_a_list_is_read_across_addresses_unless_a_later_page_lacks_it(desk, runner, backend, editor_of):
    editor = editor_of(FIRST, open_case)
    editor.point(editor.add("read", name="Cases"), backend.url + FIRST, "td a")
    procedure = editor.publish()
    run = runner.run(procedure)
    # The step after it opens a case on the first page.
    assert run.execution["outcome"] == "verified", run.ending.reason
    (table,) = results(desk, run)["tables"]
    assert table["header"] == ["Number", "Age", "Title", "Owner"]
    assert [row[2] for row in table["rows"]] == list(TITLES.values())

    backend.answer.is_broken = True
    run = runner.run(procedure, step_seconds=4)
    assert (run.execution["outcome"], results(desk, run)["tables"]) == ("failed", [])
