"""Every place in a team's data where a text appears, and erasing it from them all."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from operator import attrgetter, or_
from typing import Any

from django.db import IntegrityError, models, transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Cast

from composer.models import Template
from core import limits
from core.errors import Invalid
from core.jobs.models import Job
from core.llm.models import ModelCall
from core.outbound.models import Delivery, Mail
from core.screen.erasing import QUOTED_WORDS_CHARS, Eraser
from core.teams import activity
from core.teams.models import Activity, Membership, Token
from guidance import models as guidance
from guidance.agent.models import Task, TaskStep
from procedures import models as procedures
from procedures.services import catalogue, drafts, search
from recorder import models as recorder
from recorder.services import reading, redaction, videos

SHORTEST = 3


@dataclass(frozen=True)
class Place:
    label: str
    model: type[models.Model]
    fields: str
    page: str = ""
    """The way from a row to the object whose page shows it."""
    team: str = "team"


PLACES = [
    Place("Recordings", recorder.RecordedEvent, "data summary", "recording"),
    Place("Recordings", recorder.RecordedScreen, "data label", "recording"),
    Place("Recordings", recorder.Clip, "anchors", "recording"),
    Place("Recordings", recorder.Recording, "limitations"),
    Place("Text read from screenshots", recorder.Screenshot, "text vision"),
    Place("Imports", recorder.Import, "name problem"),
    Place("Workflows", recorder.RefinedWorkflow, "name description"),
    Place("Workflows", recorder.RefinedStep, "screen action binding", "workflow"),
    Place("Procedures", procedures.Procedure, "import_notes pages"),
    Place("Procedures", procedures.Version, "title description phrases", "procedure"),
    Place(
        "Procedures",
        procedures.Step,
        "heading instruction example value option options composition on_answer binding url target "
        "destination preconditions success_conditions effects markup",
        "version.procedure",
    ),
    Place("Procedures", procedures.Edit, "label details", "draft.procedure", "draft__team"),
    Place("Procedures", procedures.FormerStep, "content", "edit.draft.procedure", "edit__draft__team"),
    Place("Procedures", procedures.Review, "note answer", "version.procedure"),
    Place("Procedures", procedures.Comment, "text", "procedure"),
    Place("Procedures", guidance.Repair, "target changes", "procedure"),
    Place("Procedures", guidance.StepTrouble, "reason", "procedure"),
    Place("Folders and tags", procedures.Folder, "name"),
    Place("Folders and tags", procedures.Tag, "name"),
    Place("Templates", Template, "name description outputs"),
    Place("Runs", guidance.Execution, "snapshot step_url"),
    Place("Runs", guidance.SeenScreen, "data", "execution"),
    Place("Runs", guidance.LogEntry, "observation commands", "execution"),
    Place("Batches", guidance.Batch, "name reason header notes"),
    Place("Batches", guidance.BatchRow, "data reason", "batch"),
    Place("The agent’s tasks", Task, "goal snapshot screen_data"),
    Place("The agent’s tasks", TaskStep, "data screen_data", "task"),
    Place("Checks", guidance.Schedule, "inputs"),
    Place("Checks", guidance.Check, "problem"),
    Place("Checks", guidance.CheckResult, "reason steps kept_back", "part_of"),
    Place("Pins", guidance.Pin, "page signature text"),
    Place("Questions and requests", guidance.Inquiry, "clues findings"),
    Place("Questions and requests", guidance.ProcedureRequest, "question"),
    Place("Mail and webhooks", Mail, "subject body"),
    Place("Mail and webhooks", Delivery, "data outcome"),
    Place("The activity log", Activity, "words"),
    Place("Names of tokens", Token, "name"),
    Place("Errors of jobs and of the model", Job, "error"),
    Place("Errors of jobs and of the model", ModelCall, "detail"),
]


@dataclass
class Finds:
    count: int = 0
    pages: set[Any] = field(default_factory=set)


def find(owner: Membership, text: str) -> dict[str, Finds]:
    """By the kind of place."""
    owner.require_owner()
    found: dict[str, Finds] = {}
    for place in PLACES:
        for row in _rows_with(text, place, owner):
            finds = found.setdefault(place.label, Finds())
            finds.count += 1
            if len(finds.pages) < limits.FINDS_SHOWN:
                page = attrgetter(place.page)(row) if place.page else row
                finds.pages |= {page} if hasattr(page, "get_absolute_url") else set()
    return found


def erase(owner: Membership, text: str) -> QuerySet[procedures.Procedure]:
    """
    From pictures too, where a page or OCR has given its place. A video of it is deleted whole.

    Gives the procedures that had it, and whose pictures OCR could not be asked about.
    """
    owner.require_owner()
    eraser = Eraser([text])
    with transaction.atomic():
        rows = {place: list(_rows_with(text, place, owner)) for place in PLACES}
        pages = {
            attrgetter(place.page)(row) if place.page else row for place in PLACES for row in rows[place]
        }
        recordings = [each for each in pages if isinstance(each, recorder.Recording)]
        changed = [each for each in pages if isinstance(each, procedures.Procedure)]
        changed += procedures.Procedure.objects.filter(
            tags__in=[each for each in pages if isinstance(each, procedures.Tag)]
        )
        _paint_over(
            eraser, recordings, changed, [each for each in pages if isinstance(each, recorder.Screenshot)]
        )
        videos.delete_clips(recorder.Clip.objects.filter(recording__in=recordings))
        for place, own in rows.items():
            for row in own:
                _erase_from(row, place, eraser)
        for procedure in procedures.Procedure.objects.filter(pk__in=[each.pk for each in changed]):
            if procedure.draft:
                drafts.forget_edits(procedure.draft)
            catalogue.enter(procedure)
        procedures.Procedure.objects.filter(pk__in=[each.pk for each in changed]).update(is_redacted=True)
        guidance.Execution.objects.filter(team=owner.team_id, status="running").update(
            redactions=F("redactions") + 1
        )
        search.forget_old_words()
        activity.note(owner, activity.Kind.REDACTED, "erased a text from all of the team’s data.")
    redaction.forget_old_pages()
    return procedures.Procedure.objects.filter(
        pk__in=[each.pk for each in changed], versions__steps__screenshot__in=reading.unread_in(owner.team_id)
    ).distinct()


def _rows_with(text: str, place: Place, owner: Membership) -> Iterator[Any]:
    """The database narrows them down by a part of it that is spelt the same in any JSON or address."""
    if sum(map(str.isalnum, text)) < SHORTEST:
        raise Invalid(f"Give at least {SHORTEST} letters or digits.", field="text")
    eraser, names = Eraser([text]), place.fields.split()
    rows: QuerySet = place.model._base_manager.filter(**{place.team: owner.team_id})
    if part := max(re.findall("[A-Za-z0-9]+", text[:QUOTED_WORDS_CHARS]), key=len, default=""):
        rows = rows.alias(**{f"{name}_text": Cast(name, models.TextField()) for name in names})
        rows = rows.filter(reduce(or_, (Q(**{f"{name}_text__icontains": part}) for name in names)))
    for row in rows.iterator():
        if any(eraser.text(each) != each for name in names for each in _strings_in(getattr(row, name))):
            yield row


def _strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings_in(each)


def _erase_from(row: Any, place: Place, eraser: Eraser) -> None:
    """A name that has become the same as another is of no use any more."""
    rows = place.model._base_manager.filter(pk=row.pk)
    try:
        with transaction.atomic():
            redaction.erase_from(rows, eraser, *place.fields.split())
    except IntegrityError:
        rows.delete()


def _paint_over(
    eraser: Eraser,
    recordings: list[recorder.Recording],
    changed: list[procedures.Procedure],
    read: list[recorder.Screenshot],
) -> None:
    steps = procedures.Step.objects.filter(version__procedure__in=changed)
    shown = Q(events__recording__in=recordings) | Q(pk__in=steps.values("screenshot"))
    for screenshot in {*read, *recorder.Screenshot.objects.filter(shown)}:
        targets = [each.bundle for each in steps.filter(screenshot=screenshot) if each.bundle]
        redaction.erase_where_shown(screenshot, eraser, targets)
