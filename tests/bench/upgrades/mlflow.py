"""MLflow 1.20, then 3.18. This app is held out: measure on it, but do not tune on its cases."""

from functools import partial
from pathlib import Path

from tests.bench.upgrades.scenes import GONE, SAME, App, Scene, click, link, links, see
from tests.support import apps

VERSIONS = OLD, NEW = ["1.20", "3.18"]
BASELINE, DEEPER, TUNED = (digit * 32 for digit in "123")
CHURN, MODEL = "#/experiments/1", "#/models/churn-classifier"
COMPARISON = f'#/compare-runs?runs=["{TUNED}","{DEEPER}"]&experiment=1&experiments=["1"]'
OLD_MENU, NEW_MENU = ".breadcrumb-caret", "[data-testid=overflow-menu-trigger]"
OLD_CREATE, NEW_CREATE = ".experiment-list-create-btn", "[data-testid=create-experiment-button]"
COLUMNS, CREATE_MODEL = "button:has-text('Columns')", "button:has-text('Create Model')"
RENAME, CLOSE = "[role=menuitem]:has-text('Rename')", "[role=dialog] [aria-label=Close]"
OLD_EDIT_TAG, OLD_DELETE_TAG = (f"[data-test-id=tags-section] td button >> nth={place}" for place in (0, 1))
OLD_EDIT_NOTES = ".ant-collapse-header:has-text('Notes') button"
NEW_PAGE_SIZE = ["[title='25 / page']", "input[aria-label='Select page size']"]
# What the new version keeps once someone has chosen "Model training" and closed its two welcomes.
PREFERENCES = {
    "mlflow.workflowType_v1": '"machine_learning"',
    "mlflow.assistant.fab.autoOpenedOnFirstLoad_v1": "true",
    "mlflow.assistant.panelOpen_v1": "false",
    "_mlflow_model_registry_promo_modal_dismissed_v1": "true",
}


def in_both(*steps):
    return dict.fromkeys(VERSIONS, steps)


def old_id(name):
    return f"[data-test-id='{name}']"


def new_id(name):
    return f"[data-testid='{name}']"


def button(name):
    return f"button:has-text('{name}')"


def in_dialog(name):
    return f"[role=dialog] {button(name)}"


def tab(name):
    return f"[role=tab]:has-text('{name}')"


def run(run_id):
    return f"{CHURN}/runs/{run_id}"


def tick_run(place):
    return f".ag-row[row-index='{place}'] input"


def tick_version(number):
    return f":is(tr, [role=row]):has-text('Version {number}') input"


def old_column(name):
    return f"{old_id(f'attributes-{name}')} .ant-tree-checkbox"


def new_column(name):
    row = f".du-bois-light-tree-treenode:has-text('{name}')"
    return [f"{row} .du-bois-light-tree-{part}" for part in ("checkbox", "node-content-wrapper")]


def plot(metric):
    return f"a[title='Plot chart']:has-text('{metric}')"


RUNS_SHOWN, RUN_SHOWN = see(link(run(BASELINE))), see(link(f"{MODEL}/versions/2"))
# The old version lists the experiments beside the runs of one. The new one has a page for them.
TO_EXPERIMENTS = [RUNS_SHOWN, click(new_id("experiment-observatory-link")), see(link("#/experiments/2"))]

# fmt: off
SCENES = [
    Scene("Experiments", CHURN, [
        ("Create an experiment", OLD_CREATE, NEW_CREATE),
        ("Search the experiments", ".experiment-list-search-input", new_id("search-experiment-input")),
        ("Open Pricing", link("#/experiments/2"), SAME),
        ("Rename Pricing", "[title=Pricing] button >> nth=0", GONE),
        ("Read the documentation", "a:has-text('Docs')", SAME),
    ], {OLD: [RUNS_SHOWN], NEW: TO_EXPERIMENTS}),
    Scene("Create an experiment", CHURN, [
        ("Enter the name", "#experimentName", SAME),
        ("Enter where artifacts go", "#artifactLocation", SAME),
        ("Create", in_dialog("Create"), SAME),
        ("Cancel", in_dialog("Cancel"), CLOSE),
    ], {
        OLD: [RUNS_SHOWN, click(OLD_CREATE), lambda page: page.fill("#experimentName", "Fraud")],
        NEW: [*TO_EXPERIMENTS, click(NEW_CREATE), lambda page: page.fill("#experimentName", "Fraud")],
    }),
    Scene("Runs", CHURN, [
        ("List the registered models", link("#/models"), SAME),
        ("Enter a search", old_id("search-box"), f"input{new_id('search-box')}"),
        ("Submit the search", f"button{old_id('search-button')}", GONE),
        ("Choose the order", old_id("sort-select-dropdown"), new_id("sort-select-dropdown")),
        ("Choose the period", old_id("start-time-select-dropdown"), new_id("start-time-select-dropdown")),
        ("Choose the columns", COLUMNS, SAME),
        ("Download the runs", button("Download CSV"), GONE),
        ("Refresh the runs", button("Refresh"), GONE),
        ("Select every run", ".ag-header input", SAME),
        ("Select the second run", tick_run(1), SAME),
        ("Open the baseline run", link(run(BASELINE)), SAME),
        ("Sort by start time", old_id("sort-header-Start Time"), ".ag-header >> text='Created'"),
        ("Sort by accuracy", old_id("sort-header-accuracy"), GONE),
    ], in_both(RUNS_SHOWN)),
    Scene("Columns", CHURN, [
        ("Search the columns", "input[placeholder=Search]", "input[placeholder='Search columns']"),
        ("Show or hide the source", old_column("Source"), new_column("Source")),
        ("Show or hide the run name", old_column("Run Name"), GONE),
    ], in_both(RUNS_SHOWN, click(COLUMNS))),
    Scene("Selected runs", CHURN, [
        ("Select the third run too", tick_run(2), SAME),
        ("Compare the selected runs", button("Compare"), SAME),
        ("Delete the selected runs", button("Delete"), SAME),
    ], in_both(RUNS_SHOWN, click(tick_run(0)), click(tick_run(1)))),
    Scene("A run", run(TUNED), [
        ("Go back to the experiment", link(CHURN), [*links(f"{CHURN}/runs", 3), link(CHURN)]),
        ("Open the run's menu", OLD_MENU, NEW_MENU),
        ("Edit the notes", OLD_EDIT_NOTES, "[aria-label='Edit description']"),
        ("Plot the loss", plot("loss"), "[role=table] a:has-text('loss')"),
        ("Edit the tag", OLD_EDIT_TAG, "[aria-label='Edit tags']"),
        ("Enter a new tag's name", "#name", GONE),
        ("Open an artifact", f"{old_id('artifact-tree-node')}:has-text('notes.txt')", GONE),
    ], {NEW: [RUN_SHOWN]}),
    Scene("A run's menu", run(TUNED), [
        ("Rename the run", RENAME, SAME),
    ], {OLD: [click(OLD_MENU)], NEW: [RUN_SHOWN, click(NEW_MENU)]}),
    Scene("Rename a run", run(TUNED), [
        ("Enter the new name", "#newName", SAME),
        ("Save", in_dialog("Save"), SAME),
    ], {OLD: [click(OLD_MENU), click(RENAME)], NEW: [RUN_SHOWN, click(NEW_MENU), click(RENAME)]}),
    Scene("Compare runs", COMPARISON, [
        ("Go back to the experiment", link(CHURN), SAME),
        ("Open the second run", link(run(DEEPER)), SAME),
        ("Plot the accuracy", plot("accuracy"), SAME),
        ("Show the contour plot", tab("Contour Plot"), SAME),
        ("Show the parallel coordinates", tab("Parallel Coordinates Plot"), SAME),
        ("Choose the scatter plot's x axis", "#x-axis-selector", GONE),
    ], in_both(see(".js-plotly-plot .main-svg"))),
    Scene("Registered models", "#/models", [
        ("List the experiments", "a.header-nav-link:has-text('Experiments')", link("#/experiments")),
        ("Create a model", CREATE_MODEL, SAME),
        ("Enter a search", old_id("search-box"), new_id("model-search-input")),
        ("Submit the search", f"button{old_id('search-button')}", "button[aria-label=Search]"),
        ("Sort by last change", "text='Last Modified'", "text='Last modified'"),
        ("Open price-forecast", link("#/models/price-forecast"), SAME),
        ("Open the latest version of churn-classifier", link(f"{MODEL}/versions/2"), SAME),
        ("Choose the page size", button("10 / page"), NEW_PAGE_SIZE),
    ]),
    Scene("Create a model", "#/models", [
        ("Enter the name", "#modelName", SAME),
        ("Create", in_dialog("Create"), SAME),
        ("Cancel", in_dialog("Cancel"), [SAME, CLOSE]),
    ], in_both(see(link(MODEL)), click(CREATE_MODEL))),
    Scene("A model", MODEL, [
        ("Open the model's menu", OLD_MENU, NEW_MENU),
        ("Edit the description", old_id("descriptionEditButton"), new_id("descriptionEditButton")),
        ("Enter a new tag's name", "#name", SAME),
        ("Enter a new tag's value", "#value", SAME),
        ("Add the tag", old_id("add-tag-button"), new_id("add-tag-button")),
        ("Delete the tag", OLD_DELETE_TAG, new_id("editable-table-button-delete")),
        ("Show only the active versions", old_id("activeModelsToggleButton"), GONE),
        ("Select version 1", tick_version(1), SAME),
        ("Open version 1", link(f"{MODEL}/versions/1"), SAME),
    ]),
    Scene("A model version", f"{MODEL}/versions/2", [
        ("Go back to the model", link(MODEL), SAME),
        ("Open the source run", link(run(TUNED)), SAME),
        ("Change the stage", ".stage-transition-dropdown", GONE),
        ("Edit the tag", OLD_EDIT_TAG, new_id("editable-table-button-edit")),
    ]),
]
# fmt: on


def sign_in(page, url):
    """MLflow has no accounts."""
    page.goto(f"{url}health")
    page.evaluate("(preferences) => { Object.assign(localStorage, preferences) }", PREFERENCES)


SEED = Path(__file__).with_name("seeds") / "experiments.py"
APP = App("MLflow", VERSIONS, partial(apps.mlflow, seed=SEED), sign_in, SCENES)
