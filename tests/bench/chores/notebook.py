"""Jupyter Notebook 6.5, then 7.

Left out: duplicating a file, which 7 does without asking, moving one, for which it has no button, and
creating a folder, which it names at once.
"""

import json
import shutil

import requests

from tests.bench.chores.tasks import App, Task, type_over
from tests.bench.upgrades.notebook import ACCEPT, NEW_READY, OLD_READY, sign_in
from tests.support import apps

OLD = "6.5"
FILES = ["export-2024.csv", "export-2025.csv", "export-2025-old.csv", "notes.txt"]
NOTEBOOKS = ["churn.ipynb", "sales.ipynb", "sales-draft.ipynb"]
ROW = ".list_item:has(.item_name), .jp-DirListing-item"


def seed(folder):
    (work := folder / "work").mkdir(exist_ok=True)
    for each in work.iterdir():
        shutil.rmtree(each) if each.is_dir() else each.unlink()
    for name in FILES:
        (work / name).write_text(f"This was {name}")
    kernel = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}
    for name in NOTEBOOKS:
        cell = {"cell_type": "markdown", "metadata": {}, "source": f"This was {name}"}
        notebook = {"cells": [cell], "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 4}
        (work / name).write_text(json.dumps(notebook))


def serve(folder, version):
    seed(folder)
    return apps.notebook(folder, version)


def restore(folder, url):
    """End the kernels, which outlive their tabs, and seed the files again."""
    sessions, token = url.replace("/tree", "/api/sessions"), {"token": apps.PASSWORD}
    for each in requests.get(sessions, token).json():
        requests.delete(f"{sessions}/{each['id']}", params=token)
    seed(folder)


def read(folder, url):
    def content(path):
        if path.suffix == ".ipynb":
            return "|".join("".join(cell["source"]) for cell in json.loads(path.read_text())["cells"])
        return path.is_file() and path.read_text()

    paths = (each for each in (folder / "work").rglob("*") if ".ipynb_checkpoints" not in each.parts)
    return {str(each.relative_to(folder / "work")): {"content": content(each)} for each in paths}


def row(me, name):
    return me.page.locator(ROW, has=me.page.get_by_text(name, exact=True))


def confirm(me, version, label):
    button = me.find(f".modal button:text-is('{label}')" if version == OLD else ACCEPT)
    me.click(button)
    button.wait_for(state="hidden")


def delete_file(me, version):
    tick = "input" if version == OLD else ".jp-DirListing-checkboxWrapper"
    me.click(row(me, "export-2025.csv").locator(tick))
    me.click(".delete-button" if version == OLD else ".jp-Toolbar-item [data-command='filebrowser:delete']")
    confirm(me, version, "Delete")
    row(me, "export-2025.csv").wait_for(state="detached")


def rename_notebook(me, version):
    with me.page.expect_popup() as opened:
        me.click(row(me, "sales.ipynb").get_by_text("sales.ipynb"))
    me.person.page = opened.value
    (OLD_READY if version == OLD else NEW_READY)(me.page)
    title = me.find("#notebook_name" if version == OLD else "#jp-title h1")
    me.click(title)
    type_over(me, ".modal input" if version == OLD else ".jp-Dialog input.jp-mod-styled", "revenue.ipynb")
    confirm(me, version, "Rename")
    title.filter(has_text="revenue").wait_for()


TASKS = [
    Task(delete_file, {"export-2025.csv": None}),
    Task(rename_notebook, {"sales.ipynb": None, "revenue.ipynb": {"content": "This was sales.ipynb"}}),
]

APP = App("notebook", [OLD, "7"], serve, sign_in, ROW, read, lambda folder: None, restore, TASKS)
