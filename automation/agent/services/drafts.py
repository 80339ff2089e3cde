"""A finished task becomes a draft procedure, by the same learning as a recording."""

from collections.abc import Iterator, Sequence

from django.db import transaction

from automation.agent.models import Task, TaskStep
from core import limits
from core.conditions.page_types import page_type
from core.errors import Conflict
from core.language.text import shorten
from core.protocol.autopilot import Act
from core.resolver.sameness import target_of
from core.screen.elements import READ_TEXT, Screen
from core.screen.events import ENTRIES, MOVES, Event
from procedures.models import Procedure, Step
from procedures.services import drafts, search
from procedures.services.creation import learnt_step
from recorder.mining.actions import Action
from recorder.mining.merging import merge
from recorder.mining.screen_index import ScreenIndex
from teams.models import Membership


@transaction.atomic
def save_as_draft(member: Membership, task: Task) -> Procedure:
    """A task gives one procedure, so a double click makes no copy."""
    member.require_editor()
    task = Task.objects.select_for_update().get(pk=task.pk)
    if task.draft and not task.draft.deleted_at:
        return task.draft
    if not task.can_be_saved:
        raise Conflict("Only a task that is done, and in which something was done, can be saved.")
    rows = list(_worth_keeping(task))
    if len(rows) > limits.RUN_STEPS:
        raise Conflict(f"It has more than the {limits.RUN_STEPS:,} steps that a procedure may have.")
    performance = _performance(rows, task.screen)
    learnt = {
        each.step: learnt_step(member.team, each) for each in (merge([performance]) if performance else [])
    }
    steps = [step for row in rows if (step := learnt.get(str(row.pk)) or _written(row))]
    task.draft = procedure = Procedure.objects.create(team=member.team, site=task.site, owner=member.user)
    procedure.draft = procedure.versions.create(team=member.team, title=shorten(task.goal, 200))
    procedure.save()
    procedure.draft.authors.add(member.user)
    drafts.arrange(procedure.draft, steps)
    search.enter(procedure)
    task.save(update_fields=["draft"])
    return procedure


def _worth_keeping(task: Task) -> Iterator[TaskStep]:
    """What the person was seen to do stands for the step that was left to them."""
    last = None
    for row in task.steps.filter(is_a_deed=True).select_related("run__version__procedure"):
        was_left = row.step.outcome in ("handed", "unknown") and row.step.tool != "use_procedure"
        if not (was_left and last and last.step.tool == "person") and row.step.tool != "scroll":
            yield row
        last = row


def _performance(rows: Sequence[TaskStep], last: Screen | None) -> dict[str, Action]:
    seen = [(row, _as_recorded(row.screen)) for row in rows if row.screen]
    afters, atlas = [*(screen for _, screen in seen[1:]), last and _as_recorded(last)], ScreenIndex()
    return {
        str(row.pk): Action(_event(row.step.act, before, after), before, after, atlas)
        for (row, before), after in zip(seen, afters, strict=False)
        if row.step.act
    }


def _as_recorded(screen: Screen) -> Screen:
    """Without its plain text, which a run is not sent."""
    screen = screen.replace(elements=[each for each in screen.elements if each.tag != READ_TEXT])
    return screen.replace(page_type=page_type(screen))


def _event(act: Act, before: Screen, after: Screen | None) -> Event:
    own, there = (each and (before.element_with(each.ref) or each) for each in (act.control, act.destination))
    value = act.value or None
    # A person's action comes without what they entered.
    if (
        act.value is None
        and act.action in ENTRIES
        and own
        and after
        and (field := after.element_with(own.ref))
    ):
        value = str(bool(field.now.checked)).lower() if act.action == "check" else field.now.value
    return Event(
        type=act.action,
        url=act.url if act.action in MOVES else before.url,
        title=before.title,
        target=own and target_of(own, before),
        destination=there and target_of(there, before),
        value=value if act.action in (*ENTRIES, "key") else None,
    )


def _written(row: TaskStep) -> Step | None:
    if row.run:
        included = row.run.version.procedure
        return Step(kind=Step.Kind.PROCEDURE, action="other", included=included, instruction=row.step.words)
    is_manual = row.step.outcome == "handed" or row.step.tool == "use_procedure"
    return Step(kind=Step.Kind.MANUAL, action="other", instruction=row.step.words) if is_manual else None
