"""From raw workflows to refined ones."""

import time
from collections.abc import Callable
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from core import limits
from core.llm import gateway
from core.screen.text import shorten
from recorder import questions
from recorder.mining import refinement
from recorder.mining.actions import Action
from recorder.models import RawWorkflow, RecordedEvent, Recording
from recorder.services.anchors import anchor_event
from recorder.services.descriptions import label_of, summary_of

POLL_SECONDS = 0.05


def actions_of(recording: Recording) -> dict[RecordedEvent, Action]:
    """In order. Where a client sent no settled screen, the next event's screen stands in for it."""
    rows = list(recording.events.select_related("screen_before", "screen_after", "screenshot"))
    following = [row.screen_before for row in rows[1:]]
    actions = {}
    for row, next_screen in zip(rows, [*following, None], strict=False):
        after = row.screen_after or next_screen
        actions[row] = Action(row.event, row.screen_before.screen, after.screen if after else None)
    return actions


def refine(recording_id: UUID, *, use_model: bool = True) -> None:
    """Stores the refined workflows. Whoever finishes first decides, and a later call changes nothing."""
    waiting = Recording.objects.filter(pk=recording_id, status=Recording.Status.REFINING)
    if (recording := waiting.first()) is None:
        return
    if use_model:
        # With time to spare, the steps should not be worded before their anchors are known.
        for event_id in list(recording.events.filter(summary="").values_list("pk", flat=True)):
            anchor_event(event_id)
    use_model = use_model and gateway.is_configured()
    if use_model and recording.stopped_at:
        left = limits.SUMMARY_GRACE_SECONDS - (timezone.now() - recording.stopped_at).total_seconds()
        wait_until(lambda: not recording.events.filter(summary="").exists(), left)

    actions = actions_of(recording)
    loaded = {row.pk: row for row in actions}
    raw = list(recording.raw_workflows.all())
    rows = {each: [loaded[pk] for pk in each.events.values_list("pk", flat=True)] for each in raw}
    found = refinement.duplicates([[actions[row] for row in rows[each]] for each in raw])
    groups = [[raw[index] for index in group] for group in found]
    examples = [rows[group[0]] for group in groups]

    plain = questions.Wording(workflows=[_plain(n, each, actions) for n, each in enumerate(examples, 1)])
    question = questions.word(plain, [[row.event for row in each] for each in examples])
    worded = gateway.ask(recording.team_id, question) if use_model else None

    with transaction.atomic():
        if waiting.update(status=Recording.Status.FINALIZED):
            for group, words in zip(groups, (worded or plain).workflows, strict=True):
                _store(recording, {each: rows[each] for each in group}, words, by_model=worded is not None)


def wait_until(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
    return met


def _plain(
    number: int, rows: list[RecordedEvent], actions: dict[RecordedEvent, Action]
) -> questions.WordedWorkflow:
    workflow = [actions[row] for row in rows]
    return questions.WordedWorkflow(
        number=number,
        name=shorten(refinement.name(workflow), 120),
        description=refinement.description(workflow),
        steps=[questions.WordedStep(number=n, action=summary_of(row)) for n, row in enumerate(rows, 1)],
    )


def _store(
    recording: Recording,
    performances: dict[RawWorkflow, list[RecordedEvent]],
    words: questions.WordedWorkflow,
    *,
    by_model: bool,
) -> None:
    """The steps come from the events. Only their wording comes from `words`."""
    workflow = recording.refined_workflows.create(
        team_id=recording.team_id,
        position=words.number - 1,
        name=" ".join(words.name.split()),
        description=words.description.strip(),
        worded_by_model=by_model,
    )
    workflow.sources.set(performances)
    for step, events in zip(words.steps, zip(*performances.values(), strict=True), strict=True):
        stored = workflow.steps.create(
            team_id=recording.team_id,
            position=step.number - 1,
            screen=label_of(events[0].screen_before),
            action=step.action.strip(),
            example=events[0],
        )
        stored.events.set(events)
