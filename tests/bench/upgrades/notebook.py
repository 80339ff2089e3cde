"""Jupyter Notebook 6.5, then 7."""

import json

from tests.bench.upgrades.scenes import GONE, SAME, App, Scene, click, link, see
from tests.support import apps

VERSIONS = ["6.5", "7"]
NOTEBOOK = "notebooks/sales.ipynb"
OLD_NEW, DATE, ACCEPT = "#new-dropdown-button", ".jp-DirListing-itemModified", ".jp-Dialog .jp-mod-accept"
OLD_TITLE, NEW_TITLE = "#notebook_name", "#jp-title h1"
OLD_READY = see("#kernel_indicator_icon.kernel_idle_icon")
NEW_READY = see(".jp-Notebook-ExecutionIndicator[data-status=idle]")


def old_menu(name):
    return f"#menus .dropdown-toggle:text-is('{name}')"


def new_menu(name):
    return f".lm-MenuBar-item:has(:text-is('{name}'))"


def old_row(name):
    return f".list_item:has-text('{name}')"


def new_row(name):
    return f".jp-DirListing-item:has-text('{name}')"


def action(name):
    return f"#maintoolbar [data-jupyter-action='jupyter-notebook:{name}']"


def button(command):
    """The one in the shadow root, so that both it and its host count as right."""
    return f"jp-button[data-command='{command}'] button"


def item(command):
    return f".lm-Menu-item[data-command='{command}']"


def in_files(old=(), new=()):
    return {"6.5": [see(old_row("notes.txt")), *old], "7": [see(new_row("notes.txt")), *new]}


def in_notebook(old=(), new=()):
    # In 7 the first cell's own toolbar is sometimes missing after a load. Selecting the cell anew draws it.
    reselect = [click(f".jp-InputPrompt >> nth={place}") for place in (1, 0)]
    return {"6.5": [OLD_READY, *old], "7": [NEW_READY, *reselect, see(button("cell-toolbar:delete")), *new]}


def in_menu(old, new):
    return in_notebook([click(old_menu(old))], [click(new_menu(new))])


OLD_RESTART, NEW_RESTART = action("confirm-restart-kernel"), button("notebook:restart-kernel")
INSERT = f"{button('notebook:insert-cell-below')} >> visible=true"

# fmt: off
SCENES = [
    Scene("Sign in", "login", [
        ("Enter the token", "#password_input", SAME),
        ("Sign in", "#login_submit", SAME),
    ], signed_in=False),
    Scene("Files", "tree", [
        ("Open the New menu", OLD_NEW, new_menu("New")),
        ("Upload", "#upload_span_input", "jp-button[aria-label=Upload] button"),
        ("Refresh", "#refresh_notebook_list", button("filebrowser:refresh")),
        ("See what is running", link("#running"), ".lm-TabBar-tab:has-text('Running')"),
        ("Sort by date", "#last-modified", ".jp-DirListing-headerItem.jp-id-modified"),
        ("Select everything", "#select-all", ".jp-DirListing-header input"),
        ("Select prices.csv", f"{old_row('prices.csv')} input", f"{new_row('prices.csv')} input"),
        ("Open sales.ipynb", f"{old_row('sales.ipynb')} .item_link", new_row("sales.ipynb")),
        ("Open the folder reports", f"{old_row('reports')} .item_link", new_row("reports")),
        ("Sign out", "#logout", GONE),
        ("Stop the server", "#shutdown", GONE),
    ], in_files()),
    Scene("New menu", "tree", [
        ("Create a notebook", "#kernel-python3 a", item("notebook:create-new")),
        ("Create a text file", "#new-file a", item("filebrowser:create-new-file")),
        ("Create a folder", "#new-folder a", item("filebrowser:create-new-directory")),
        ("Open a terminal", "#new-terminal a", item("filebrowser:create-new-terminal")),
    ], in_files([click(OLD_NEW)], [click(new_menu("New"))])),
    Scene("A selected file", "tree", [
        ("Duplicate", ".duplicate-button", button("filebrowser:duplicate")),
        ("Rename", ".rename-button", button("filebrowser:rename")),
        ("Download", ".download-button", button("filebrowser:download")),
        ("Edit", ".edit-button", [button("filebrowser:open"), new_row("notes.txt")]),
        ("Delete", ".delete-button", button("filebrowser:delete")),
        ("Move", ".move-button", GONE),
    ], in_files([click(f"{old_row('notes.txt')} input")], [click(f"{new_row('notes.txt')} {DATE}")])),
    Scene("Notebook", NOTEBOOK, [
        ("Rename", OLD_TITLE, NEW_TITLE),
        ("Open the File menu", old_menu("File"), new_menu("File")),
        ("Open the menu that runs cells", old_menu("Cell"), new_menu("Run")),
        ("Open the Kernel menu", old_menu("Kernel"), new_menu("Kernel")),
        ("Open the Insert menu", old_menu("Insert"), GONE),
        ("Save", action("save-notebook"), button("docmanager:save")),
        ("Insert a cell below", action("insert-cell-below"), [f"{INSERT} >> nth={n}" for n in (0, 1)]),
        ("Cut the cell", action("cut-cell"), button("notebook:cut-cell")),
        ("Paste a cell", action("paste-cell-below"), button("notebook:paste-cell-below")),
        ("Move the cell down", action("move-cell-down"), button("notebook:move-cell-down")),
        ("Run the cell", action("run-cell-and-select-next"), button("notebook:run-cell-and-select-next")),
        ("Interrupt", action("interrupt-kernel"), button("notebook:interrupt-kernel")),
        ("Restart", OLD_RESTART, NEW_RESTART),
        ("Choose the cell's type", "#cell_type", "select[aria-label='Cell type']"),
        ("Open the command palette", action("show-command-palette"), GONE),
        ("Write in the second cell", ".CodeMirror-lines >> nth=1", ".cm-content >> nth=1"),
        ("Go to the files", "#ipython_notebook a", "#jp-NotebookLogo"),
    ], in_notebook()),
    Scene("File menu", NOTEBOOK, [
        ("Make a copy", "#copy_notebook a", item("application:duplicate")),
        ("Save under another name", "#save_notebook_as a", item("docmanager:save-as")),
        ("Rename", "#rename_notebook a", [item("application:rename"), NEW_TITLE]),
        ("Export", "#file_menu a:has-text('Download as')", ".lm-Menu-item:has-text('Save and Export')"),
        ("Preview for printing", "#print_preview a", GONE),
        ("Close and stop", "#close_and_halt a", item("filemenu:close-and-cleanup")),
    ], in_menu("File", "File")),
    Scene("Edit menu", NOTEBOOK, [
        ("Delete the cell", "#delete_cell a", [item("notebook:delete-cell"), button("cell-toolbar:delete")]),
        ("Split the cell", "#split_cell a", item("notebook:split-cell-at-cursor")),
        ("Merge with the cell below", "#merge_cell_below a", item("notebook:merge-cell-below")),
        ("Find and replace", "#find_and_replace a", item("documentsearch:startWithReplace")),
    ], in_menu("Edit", "Edit")),
    Scene("Run menu", NOTEBOOK, [
        ("Run the cell and stay", "#run_cell a", item("notebook:run-cell")),
        ("Run all cells", "#run_all_cells a", item("runmenu:run-all")),
        ("Run from here on", "#run_all_cells_below a", item("notebook:run-all-below")),
        ("Open the actions for all outputs", "#all_outputs > a", GONE),
    ], in_menu("Cell", "Run")),
    Scene("Kernel menu", NOTEBOOK, [
        ("Restart and clear the outputs", "#restart_clear_output a", item("kernelmenu:restart-and-clear")),
        ("Restart and run all", "#restart_run_all a",
            [item("runmenu:restart-and-run-all"), button("notebook:restart-run-all")]),
        ("Stop the kernel", "#shutdown_kernel a", item("kernelmenu:shutdown")),
    ], in_menu("Kernel", "Kernel")),
    Scene("Rename", NOTEBOOK, [
        ("Enter the new name", ".modal input", ".jp-Dialog input.jp-mod-styled"),
        ("Confirm", ".modal button:text-is('Rename')", ACCEPT),
    ], in_notebook([click(OLD_TITLE)], [click(NEW_TITLE)])),
    Scene("Restart", NOTEBOOK, [
        ("Confirm", ".modal button:text-is('Restart')", ACCEPT),
        ("Cancel", ".modal button:text-is('Continue Running')", ".jp-Dialog .jp-mod-reject"),
    ], in_notebook([click(OLD_RESTART)], [click(NEW_RESTART)])),
]
# fmt: on


def start(folder, version, port):
    work = folder / "work"
    (work / "reports").mkdir(parents=True)
    (work / "notes.txt").write_text("Ask about the March figures.\n")
    (work / "prices.csv").write_text("item,price\ntea,3\n")
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [cell | {"source": source} for source in ("prices = [3, 4, 5]", "sum(prices)")]
    kernel = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}
    notebook = {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 4}
    (work / "sales.ipynb").write_text(json.dumps(notebook))
    return apps.notebook(folder, version, port)


def sign_in(page, url):
    page.goto(f"{url}?token={apps.PASSWORD}")


APP = App("Jupyter Notebook", VERSIONS, start, sign_in, SCENES)
