"""Choosing among candidates, pointing at a missing control, and a model's advice."""

import json

import pytest

from core.conditions.types import ElementAbsent
from core.errors import Conflict, Invalid, Refusal
from core.resolver import find_element
from guidance.engine import perception
from guidance.engine.observations import Ranked
from guidance.engine.state import Attempt, Match, State
from guidance.engine.step_plans import StepPlan
from guidance.repairs.models import Repair
from recorder.models import Screenshot
from tests.support.builders import CANCEL, SAVE, control, on, page, tickets
from tests.support.model import data_in
from tests.support.runs import DISPATCH, EVERYTHING, Run, form_with
from tests.support.teams import work

UPPER = SAVE.replace(ref="upper", nearby="Ticket", rect_px=(40, 10, 120, 30))
LOWER = SAVE.replace(ref="lower", nearby="Filter", rect_px=(40, 70, 120, 30))


@pytest.fixture
def run(editor, member):
    return Run(member, editor.publish(), EVERYTHING)


@pytest.fixture
def asked(run):
    run.reaches_save(form_with(UPPER, LOWER))
    return run


@pytest.fixture
def lost(run):
    run.reaches_save(form_with(DISPATCH, CANCEL))
    return run


def test_twins_are_offered_and_the_chosen_one_is_highlighted(asked):
    assert asked.step.highlight is None
    assert asked.step.recorded
    assert sorted((each.number, each.nearby) for each in asked.step.candidates) == [
        (1, "Ticket"),
        (2, "Filter"),
    ]
    step = asked.says("choose", ref="lower")
    assert (step.phase, step.highlight, step.candidates, step.picked) == ("ready", "lower", [], True)
    assert step.hint == "Use it now."
    assert "Use the highlighted one" in asked.does("upper").hint
    asked.does("lower")
    assert asked.sees(tickets("Laptop")) is None
    asked.replays()


def test_a_choice_is_taken_back(asked):
    asked.says("choose", ref="lower")
    step = asked.says("press", button="undo")
    assert (step.highlight, len(step.candidates)) == (None, 2)


def test_a_choice_outlasts_a_page_that_draws_itself_again(asked):
    asked.says("choose", ref="lower")
    assert asked.sees(form_with(UPPER.replace(ref="a"), LOWER.replace(ref="b"))).highlight == "b"


def test_using_a_candidate_chooses_it_and_marks_it_in_the_candidates_screenshot(asked):
    shown, used = (UPPER, LOWER) if asked.step.describe == "upper" else (LOWER, UPPER)
    assert asked.describes(shown).describe is None
    asked.does(used.ref)
    asked.sees(tickets("Laptop"))
    repair = Repair.objects.get()
    assert repair.screenshot
    assert repair.after.box_in_image() == used.rect_px
    assert repair.confirmations.get().way == "chosen"
    asked.replays()


def test_a_screenshot_is_dropped_if_the_candidates_have_moved_since(asked):
    before = Screenshot.objects.count()
    asked.describes(UPPER)
    asked.sees(form_with(UPPER.replace(rect_px=(40, 20, 120, 30)), LOWER.replace(rect_px=(40, 80, 120, 30))))
    asked.does("lower")
    asked.sees(tickets("Laptop"))
    assert (Repair.objects.get().screenshot, Screenshot.objects.count()) == (None, before)


def test_only_a_candidate_can_be_chosen(asked):
    with pytest.raises(Conflict, match="not one of the step’s candidates"):
        asked.says("choose", ref="Subject")


def test_a_missing_control_shows_its_screenshot_and_is_pointed_at(lost, member):
    step = lost.step
    assert (step.phase, step.can_point, step.pointing) == ("lost", True, False)
    assert member.send(step.recorded.path, method="get")["Content-Type"] == "image/png"
    assert lost.says("press", button="point").pointing
    assert not lost.says("press", button="cancel").pointing
    step = lost.points_at(DISPATCH)
    assert (step.number, step.highlight, step.pointing, step.recorded) == (3, DISPATCH.ref, False, None)
    assert step.hint == "Here it is called “Off it goes”. Use it now."
    lost.does(DISPATCH.ref)
    assert lost.sees(tickets("Laptop")) is None
    lost.replays()


def test_the_checks_are_made_on_the_field_that_was_pointed_at(run):
    def form(value):
        field = control("searchbox", "In a nutshell", rect=(500, 600, 300, 20), value=value)
        return page("/tickets/new", "New ticket", field, SAVE)

    assert run.sees(form("")).highlight is None
    run.points_at(form("A private note").elements[1])
    run.does("In a nutshell", "input")
    assert run.sees(form("")).number == 2
    assert run.sees(form("Laptop")).number == 3
    assert "A private note" not in json.dumps(Repair.objects.get().target)


def test_nobody_points_at_a_control_that_is_not_in_doubt(run):
    step = run.reaches_save(form_with(SAVE, DISPATCH))
    assert (step.can_point, step.describe) == (False, None)
    with pytest.raises(Conflict, match="not waiting for anyone to point"):
        run.points_at(DISPATCH)


def test_a_control_without_a_ref_is_refused(lost):
    with pytest.raises(Invalid, match="element with a ref"):
        lost.points_at(DISPATCH.replace(ref=None))


def test_a_late_answer_is_not_taken_for_the_next_step(lost):
    assert lost.says("point", step=2, target=on(DISPATCH).as_json()).highlight is None


def test_an_unasked_screenshot_is_not_kept(run):
    before = Screenshot.objects.count()
    run.reaches_save(form_with(SAVE))
    run.describes(SAVE)
    assert Screenshot.objects.count() == before


def test_no_screenshot_is_taken_in_once_the_site_is_never_to_be_read(asked, owner):
    owner.send(f"sites/{asked.execution.steps[0].site_id}/privacy/", {"capture": "never"}, "patch")
    with pytest.raises(Refusal) as refused:
        asked.describes(UPPER)
    assert refused.value.field == "screenshot"


def test_an_older_client_is_asked_nothing(editor, member):
    run = Run(member, editor.publish())
    step = run.reaches_save(form_with(UPPER, LOWER))
    assert (step.candidates, step.can_point, step.recorded, step.describe) == ([], False, None, None)
    assert step.hint.startswith("I can’t find it here.")
    with pytest.raises(Invalid, match="among the capabilities"):
        run.says("choose", ref="upper")


def test_the_resolver_is_told_of_the_other_targets_and_which_step_changes_data(run, monkeypatch):
    told = {}

    def listening(target, screen, **options):
        if options:
            told[target.label] = ([each.label for each in options["others"]], options["careful"])
        return find_element(target, screen, **options)

    monkeypatch.setattr(perception, "find_element", listening)
    run.reaches_save(form_with(SAVE))
    assert told["Subject"] == (["New ticket", "Save"], False)
    assert told["Save"] == (["New ticket", "Subject"], True)


@pytest.mark.parametrize("numbers", [[1, 2], [2, 1]])
def test_a_model_orders_the_candidates_and_the_person_still_chooses(run, model, numbers):
    model.behave = lambda request: json.dumps({"numbers": numbers})
    run.reaches_save(form_with(UPPER, LOWER))
    work()
    run.execution.refresh_from_db()
    assert [(each.number, each.suggested) for each in run.step.candidates] == [
        (numbers[0], True),
        (numbers[1], False),
    ]
    assert (run.step.phase, run.step.highlight) == ("lost", None)
    assert run.sees(form_with(UPPER, LOWER)).candidates[0].suggested
    assert "Laptop" not in json.dumps(data_in(model.requests[-1]))
    run.replays()


@pytest.mark.parametrize("answer", ['{"numbers": [3, 1, 2]}', '{"numbers": [2]}', "The second, surely."])
def test_a_model_that_adds_drops_or_rambles_changes_nothing(run, model, answer):
    model.behave = lambda request: answer
    before = run.reaches_save(form_with(UPPER, LOWER))
    work()
    run.execution.refresh_from_db()
    assert model.requests
    assert run.step == before


def test_the_engine_refuses_a_ranking_with_another_control_in_it(asked):
    before = asked.step
    stranger = before.candidates[0].replace(ref="Subject")
    assert asked.tell(Ranked(step=2, candidates=[stranger, *before.candidates])) == before


@pytest.mark.parametrize(("left", "holds"), [("Finish", True), ("Done", False)])
def test_a_control_that_was_used_has_gone_though_others_are_a_little_like_it(left, holds):
    done = control("button", "Done")
    step = StepPlan("click", target=on(done), success=[ElementAbsent()])
    after = page("/flows", "Flows", *(control("button", left, row=row) for row in "ab"))
    attempt = Attempt(acted=True, used=Match(way="exact", ref=done.ref))
    seen = perception.observe(
        State(specs=[step.spec], attempt=attempt), [step], page("/flows", "Flows", done), after
    )
    assert (seen.target, seen.success[0].holds) == ("ambiguous", holds)
