"""Jupyter Notebook 7."""

import json

from playwright.sync_api import expect

from tests.bench.offers.browsing import Browsing
from tests.bench.offers.tasks import App, Task, retype
from tests.support import apps

REPORTS = ["sales.ipynb", "churn.ipynb", "budget.ipynb"]
DRAFTS = ["notes.txt", "export.csv", "todo.md"]
READY = ".jp-DirListing-item"


def serve(folder):
    work = folder / "work"
    for name in ("archive", "shared"):
        (work / name).mkdir(parents=True)
        (work / name / "readme.txt").write_text("Text\n")
    for name in DRAFTS:
        (work / name).write_text("Text\n")
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    kernel = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}
    for name in REPORTS:
        cells = [cell | {"source": source} for source in ("figures = [3, 4, 5]", "sum(figures)")]
        notebook = {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 4}
        (work / name).write_text(json.dumps(notebook))
    return apps.notebook(folder)


def sign_in(page, url):
    page.goto(f"{url}?token={apps.PASSWORD}")


def row(me, name):
    return me.page.locator(READY, has=me.page.get_by_text(name, exact=True))


def menu(me, name):
    return me.page.get_by_role("menuitem", name=name).first


def open_notebook(me, control):
    with me.page.expect_popup() as opened:
        me.click(control)
    me.person.page = opened.value
    me.find(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for(state="attached", timeout=90_000)


def enter_name(me, name):
    # People just type here. The click with which the actor begins would open the item.
    field = me.find(".jp-DirListing-editor")
    field.evaluate("(field) => field.onclick = (event) => event.stopPropagation()")
    retype(me, field, name)
    me.press("Enter")
    row(me, name).wait_for()


def add_notebook(me, n):
    name = ["forecast", "audit", "survey"][n]
    me.click(menu(me, "New"))
    open_notebook(me, menu(me, "Python 3"))
    me.click("#jp-title h1")
    retype(me, ".jp-Dialog input.jp-mod-styled", f"{name}.ipynb")
    me.click(".jp-Dialog .jp-mod-accept")
    expect(me.find("#jp-title h1")).to_have_text(name)


def rerun_notebook(me, n):
    open_notebook(me, row(me, REPORTS[n]).get_by_text(REPORTS[n]))
    me.click(menu(me, "Kernel"))
    me.click(".lm-Menu-item[data-command='runmenu:restart-and-run-all']")
    me.click(".jp-Dialog .jp-mod-accept")
    expect(me.find(".jp-OutputArea-output")).to_have_text("12", timeout=90_000)


def add_folder(me, n):
    me.click(menu(me, "New"))
    me.click(menu(me, "New Folder"))
    enter_name(me, ["projects", "data", "training"][n])


def rename_file(me, n):
    me.click(row(me, DRAFTS[n]).locator(".jp-DirListing-checkboxWrapper"))
    me.click(".jp-Toolbar-item [data-command='filebrowser:rename']")
    enter_name(me, ["minutes.txt", "customers.csv", "plan.md"][n])


TASKS = {
    "Create and name a notebook": add_notebook,
    "Run a notebook afresh": rerun_notebook,
    "Create a folder": add_folder,
    "Rename a file": rename_file,
}

APP = App(
    "Jupyter Notebook",
    serve,
    sign_in,
    [Task(title, "", READY, perform) for title, perform in TASKS.items()],
    Browsing(
        ready=".lm-MenuBar-item",
        clicks=".lm-MenuBar-item, .lm-TabBar-tab, .jp-DirListing-headerItem, .jp-DirListing-itemModified, "
        "[data-isdir=true] .jp-DirListing-itemText, .jp-BreadCrumbs-home, "
        "jp-button[data-command='filebrowser:toggle-file-filter']",
        searches=".jp-FilterBox input",
        words=["csv", "sales", "notes", "ipynb"],
    ),
)
