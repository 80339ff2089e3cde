"""Saving a completed task as a draft procedure, with the same mining as for a recording."""

from collections.abc import Iterator, Sequence

from django.db import transaction

from automation.agent.models import Task, TaskStep
from automation.agent.services import pictures
from core import limits
from core.conditions.page_types import page_type
from core.errors import Conflict
from core.language.text import shorten
from core.messages import say, say_count
from core.protocol.autopilot import Act
from core.resolver.sameness import build_target
from core.screen.elements import READ_TEXT, Screen
from core.screen.events import ENTRIES, MOVES, Event
from core.screen.targets import Target
from infra.languages import words
from procedures.models import Procedure, Step
from procedures.services import drafts, search
from procedures.services.creation import build_step
from recorder.mining.actions import Action
from recorder.mining.merging import merge
from recorder.mining.screen_index import ScreenIndex
from teams.models import Membership


@transaction.atomic
def save_as_draft(member: Membership, task: Task) -> Procedure:
    """Return the task's procedure, creating it only once so that a double click makes no copy."""
    member.require_editor()
    task = Task.objects.select_for_update().get(pk=task.pk)
    if task.draft and not task.draft.deleted_at:
        return task.draft
    if not task.can_be_saved:
        raise Conflict(say("Only a completed task that did something in the app can be saved."))
    rows = list(_steps_to_keep(task))
    if len(rows) > limits.RUN_STEPS:
        raise Conflict(
            say_count(
                "This task has more than the {count:,} step that a procedure may have.",
                "This task has more than the {count:,} steps that a procedure may have.",
                limits.RUN_STEPS,
            )
        )
    shown = {each.number: each for each in task.pictures.exclude(screenshot=None)}
    for row in rows:
        if (picture := shown.get(row.number)) and row.screen and row.step.act and row.step.act.control:
            row.screen = pictures.as_pictured(
                row.screen, row.step.act.control.ref, Target.read(picture.geometry)
            )
    actions = _build_actions(rows, task.screen)
    merged = merge([actions]) if actions else []
    learnt = {each.step: build_step(member.team, each) for each in merged}
    for row in rows:
        if (step := learnt.get(str(row.pk))) and row.number in shown:
            step.screenshot_id = shown[row.number].screenshot_id
    steps = [step for row in rows if (step := learnt.get(str(row.pk)) or _build_text_step(row))]
    task.draft = procedure = Procedure.objects.create(team=member.team, site=task.site, owner=member.user)
    procedure.draft = procedure.versions.create(team=member.team, title=shorten(task.goal, 200))
    procedure.save()
    procedure.draft.authors.add(member.user)
    drafts.set_steps(procedure.draft, steps)
    search.reindex(procedure)
    task.save(update_fields=["draft"])
    return procedure


def _steps_to_keep(task: Task) -> Iterator[TaskStep]:
    """Yield the steps for the draft. A handover is dropped if the person's own actions were recorded."""
    last = None
    for row in task.steps.filter(is_a_deed=True).select_related("run__version__procedure"):
        was_handed = row.step.outcome in ("handed", "unknown") and row.step.tool != "use_procedure"
        if not (was_handed and last and last.step.tool == "person") and row.step.tool != "scroll":
            yield row
        last = row


def _build_actions(rows: Sequence[TaskStep], last: Screen | None) -> dict[str, Action]:
    screens = [(row, _as_recorded(row.screen)) for row in rows if row.screen]
    afters, index = [*(screen for _, screen in screens[1:]), last and _as_recorded(last)], ScreenIndex()
    return {
        str(row.pk): Action(_build_event(row.step.act, before, after), before, after, index)
        for (row, before), after in zip(screens, afters, strict=False)
        if row.step.act
    }


def _as_recorded(screen: Screen) -> Screen:
    """Return the screen as a recording would have it: without plain text, which a run is not sent."""
    screen = screen.replace(elements=[each for each in screen.elements if each.tag != READ_TEXT])
    return screen.replace(page_type=page_type(screen))


def _build_event(act: Act, before: Screen, after: Screen | None) -> Event:
    own, there = (each and (before.element_with(each.ref) or each) for each in (act.control, act.destination))
    value = act.value or None
    # A person's action comes without what they entered.
    lacks_value = act.value is None and act.action in ENTRIES
    if lacks_value and own and after and (field := after.element_with(own.ref)):
        value = str(bool(field.now.checked)).lower() if act.action == "check" else field.now.value
    return Event(
        type=act.action,
        url=act.url if act.action in MOVES else before.url,
        title=before.title,
        target=own and build_target(own, before),
        destination=there and build_target(there, before),
        value=value if act.action in (*ENTRIES, "key") else None,
    )


def _build_text_step(row: TaskStep) -> Step | None:
    instruction = words(row.step.words)
    if row.run:
        included = row.run.version.procedure
        return Step(kind=Step.Kind.PROCEDURE, action="other", included=included, instruction=instruction)
    is_manual = row.step.outcome == "handed" or row.step.tool == "use_procedure"
    return Step(kind=Step.Kind.MANUAL, action="other", instruction=instruction) if is_manual else None
