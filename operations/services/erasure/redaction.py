"""Permanently erases a region of a screenshot and its text, even from published versions."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import F, QuerySet

from automation.agent.models import TaskStep
from automation.batches.models import BatchRow
from automation.checks.models import CheckResult
from core.errors import Outage
from core.messages import say
from core.screen.geometry import Rect
from guidance.assist.models import Inquiry
from guidance.repairs.models import Repair, StepIssue
from guidance.runs.models import Execution, LogEntry, SeenScreen
from infra.jobs.batching import in_batches, short_transaction
from infra.jobs.services import JobKind
from operations.models import Erasure
from operations.services.erasure.leftovers import clear_database
from operations.services.erasure.messages import MessageEraser
from operations.services.erasure.places import PLACES
from operations.services.erasure.preview import (
    Plan,
    recordings_with,
    related_procedures,
    related_tasks,
    require_editor_of_all,
)
from operations.services.erasure.shared import delete_videos, refresh_procedure
from procedures.models import Comment, FormerStep, Procedure, Review, Step, StepPicture, Translation, Version
from recorder import models as recorder
from recorder.images import Picture
from recorder.models import Clip, Redaction, Screenshot
from recorder.services import redaction, videos
from recorder.services.screenshots import store_screenshot
from teams import activity
from teams.models import Activity, Membership
from teams.notifications.models import Delivery

REDACT = JobKind("operations.redact")
FIELDS = {each.model: each.names for each in PLACES}


def redact_now(member: Membership, plan: Plan, *, kept_sentences: Collection[str]) -> Redaction:
    with transaction.atomic():
        erasure, record = _create_erasure(member, plan, kept_sentences, (), {})
        run = REDACT.reserve(erasure)
    run()
    erasure.refresh_from_db()
    if not erasure.is_done:
        raise Outage(say("It has not been erased yet. The server goes on trying."))
    return record


@transaction.atomic
def queue_redaction(
    member: Membership,
    plan: Plan,
    *,
    kept_sentences: Collection[str],
    spared: Collection[Procedure],
    others: Mapping[UUID, Sequence[Rect]],
) -> Erasure:
    """Queue a redaction. `spared` procedures keep the screenshot; `others` adds regions of other ones."""
    erasure, _ = _create_erasure(member, plan, kept_sentences, spared, others)
    REDACT.enqueue(erasure)
    return erasure


def _create_erasure(
    member: Membership,
    plan: Plan,
    kept_sentences: Collection[str],
    spared: Collection[Procedure],
    others: Mapping[UUID, Sequence[Rect]],
) -> tuple[Erasure, Redaction]:
    member.require_editor()
    phrases = [each for each in plan.phrases if not _is_kept_everywhere(each, kept_sentences, plan)]
    regions = {str(pk): boxes for pk, boxes in {plan.screenshot.pk: [plan.region], **others}.items()}
    require_editor_of_all(member, related := related_procedures([plan.screenshot.pk, *others]))
    parameters = {
        "screenshot": str(plan.screenshot.pk),
        "regions": regions,
        "phrases": phrases,
        "kept": list(kept_sentences),
        "spared": [str(each.pk) for each in spared],
    }
    erasure = Erasure.create_for(member, Erasure.Kind.REDACTION, parameters)
    erasure.update(procedures=[str(each.pk) for each in related if each not in spared])
    activity.log(member, activity.Kind.REDACTED, say("redacted a part of a screenshot."), plan.screenshot)
    records = Redaction.objects.bulk_create(
        Redaction(team=member.team, author=member.user, screenshot_id=pk, region=box, phrases=len(phrases))
        for pk, boxes in regions.items()
        for box in boxes
    )
    return erasure, records[0]


def _is_kept_everywhere(phrase: str, kept: Collection[str], plan: Plan) -> bool:
    """Whether every sentence with the phrase is kept. It is then a label that targets and conditions need."""
    eraser = MessageEraser([phrase])
    having = [each.text for each in plan.sentences if eraser.text(each.text) != each.text]
    return bool(having) and set(having) <= set(kept)


def redact(erasure_id: UUID) -> None:
    for erasure in Erasure.objects.filter(pk=erasure_id).exclude(encrypted_order=""):
        parameters = erasure.parameters
        eraser = MessageEraser(parameters["phrases"], spared=parameters["kept"])
        regions = {UUID(pk): list(map(tuple, boxes)) for pk, boxes in parameters["regions"].items()}
        for screenshot in erasure.track_progress(list(Screenshot.objects.filter(pk__in=regions)), until=40):
            if str(screenshot.pk) == parameters["screenshot"]:
                _copy_screenshot(screenshot, parameters["spared"])
            redaction.paint_over(screenshot, regions[screenshot.pk], eraser)
        # Any frame of a video may show it.
        for batch in in_batches(Clip.objects.filter(recording__in=recordings_with(regions))):
            videos.delete_clips(batch)
        procedures = list(Procedure.objects.filter(pk__in=erasure.procedures))
        for rows in erasure.track_progress(list(_related_rows(regions, procedures)), until=90):
            redaction.erase_from(rows, eraser, *FIELDS[rows.model])
        for batch in in_batches(Execution.objects.filter(version__procedure__in=_with_includers(procedures))):
            batch.update(redactions=F("redactions") + 1)
        # Inquiries quote titles and steps, and are soon out of date anyway.
        for batch in in_batches(Inquiry.objects.filter(team=erasure.team_id, execution=None)):
            batch.delete()
        for procedure in procedures:
            refresh_procedure(procedure.pk)
        delete_videos(erasure.team_id)
        clear_database()
        erasure.update(encrypted_order="", progress=100)


def _copy_screenshot(screenshot: Screenshot, procedures: list[str]) -> None:
    """Give each of these procedures its own copy of the screenshot, which the redaction does not touch."""
    steps = Step.objects.filter(screenshot=screenshot)
    for procedure in list(Procedure.objects.filter(pk__in=procedures, versions__steps__in=steps).distinct()):
        kind = screenshot.content_type.removeprefix("image/")
        picture = Picture(screenshot.content(), kind, screenshot.width, screenshot.height)
        copy = store_screenshot(screenshot.team_id, picture, uuid4())
        with short_transaction():
            steps.filter(version__procedure=procedure).update(screenshot=copy)
            for former in FormerStep.objects.filter(edit__draft__procedure=procedure, screenshot=screenshot):
                former.screenshot, former.content["screenshot_id"] = copy, copy.pk
                former.save()


def _related_rows(screenshots: Collection[UUID], procedures: list[Procedure]) -> Iterator[QuerySet]:
    """Yield the rows that may repeat the text: those derived from the same recordings or procedures."""
    recordings, tasks = recordings_with(screenshots), related_tasks(procedures)
    includers = _with_includers(procedures)
    workflows = recorder.RefinedWorkflow.objects.filter(sources__recording__in=recordings)
    steps = Step.objects.filter(version__procedure__in=procedures)
    repairs = Repair.objects.filter(procedure__in=procedures)
    runs, ids = Execution.objects.filter(version__procedure__in=includers), [each.pk for each in procedures]
    yield recorder.RecordedEvent.objects.filter(recording__in=recordings)
    yield recorder.RecordedScreen.objects.filter(recording__in=recordings)
    yield from (workflows, recorder.RefinedStep.objects.filter(workflow__in=workflows))
    yield from (steps, repairs, runs, tasks)
    yield from (each.objects.filter(procedure__in=ids) for each in (Version, StepIssue, Comment))
    yield from (each.objects.filter(procedure__in=ids) for each in (Translation, StepPicture))
    yield from (each.objects.filter(subject__in=ids) for each in (Activity, Delivery))
    yield from (each.objects.filter(execution__in=runs) for each in (SeenScreen, LogEntry))
    yield Review.objects.filter(version__procedure__in=ids)
    yield TaskStep.objects.filter(task__in=tasks)
    yield BatchRow.objects.filter(batch__procedure__in=includers)
    yield CheckResult.objects.filter(procedure__in=includers)


def _with_includers(procedures: list[Procedure]) -> set[Procedure]:
    """Return the procedures and all that include them, since those runs pass through the same pages."""
    found = set(procedures)
    while new := set(Procedure.objects.filter(versions__steps__included__in=found)) - found:
        found |= new
    return found
