"""A run that passes between a page and a desktop app, with a client in each."""

import pytest

from core.errors import Invalid
from core.screen.elements import Screen
from core.screen.events import Event
from core.screen.geometry import Provenance
from core.screen.targets import Target
from guidance.engine.autopilot.planner import plan_action
from guidance.engine.perception import observe
from guidance.runs.services.plans import plans_of
from guidance.runs.services.run_views import build_run_view
from tests.support.builders import SAVE, control, create_ticket, form, tickets
from tests.support.runs import Run

PRINT = control("button", "Save", rect=(540, 340, 120, 30))
PRINTED = control("button", "Print another", rect=(540, 380, 120, 30))


def window(*elements, app="Labels"):
    where = Provenance(viewport_origin=(500, 300), viewport_size=(400, 200))
    return Screen(app=app, title="Labels", elements=list(elements), provenance=where)


@pytest.fixture
def procedure(editor):
    first, *rest = create_ticket()
    target = Target(strategy="a11y", a11y=PRINT, provenance=window().provenance)
    printing = [window(PRINT), Event(type="click", app="Labels", target=target), window(PRINTED)]
    items = [first, *rest[:3], form("Printer on fire"), *printing, form("Printer on fire"), *rest[4:]]
    return editor.publish(editor.draft(items))


@pytest.fixture
def run(editor, procedure):
    """At the step in the app. The page has a control with the same name."""
    run = Run(editor, procedure)
    run.reaches_save(form("Laptop"))
    return run


def test_each_step_hears_only_the_client_that_sees_it(run):
    assert (run.step.app, run.step.location, build_run_view(run.execution).apps) == (
        "Labels",
        None,
        ["Labels"],
    )
    run.does(SAVE.ref)
    assert run.sees(tickets("Laptop")).number == 3
    location = run.sees(window(PRINT)).location
    assert (location.rect_px, location.method, location.confidence > 0.9) == (PRINT.rect_px, "a11y", True)
    run.does(PRINT.ref, app="Labels")
    assert (run.sees(window(PRINTED)).number, run.step.app) == (4, None)
    assert run.sees(window(PRINT)).highlight is None
    assert run.sees(form("Laptop")).highlight == SAVE.ref
    run.does(PRINT.ref, app="Labels")
    assert run.step.phase == "ready"
    run.replays()


def test_a_window_of_another_app_is_refused(run):
    with pytest.raises(Invalid, match="not a window of one of the procedure’s apps"):
        run.sees(window(PRINT, app="Mail"))


def test_autopilot_and_scripts_leave_the_step_to_a_person(editor, procedure, run):
    state, plans, screen = run.execution.state, plans_of(run.execution), window(PRINT)
    order = plan_action(state, plans, observe(state, plans, screen, screen), screen)
    assert (order.act, order.handover.words) == (None, "This step is yours, as it is done in Labels.")
    script = editor.portal.get(f"/procedures/{procedure.pk}/export/playwright/").getvalue().decode()
    assert script.count("Save") - script.count("“Save”") == 1


def test_its_page_names_the_app(editor, procedure):
    assert "In Labels" in editor.portal.get(f"/procedures/{procedure.pk}/").text
