"""Matches a text in all of a team's data, and erases it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F, Model, QuerySet
from django.utils import timezone

from automation.agent.models import Task, TaskPicture
from core import limits
from core.errors import Invalid
from core.messages import say, say_count
from core.screen.text_eraser import Eraser
from guidance.repairs.models import Repair
from guidance.runs.models import Execution, RunFile
from guidance.runs.services import files
from infra.jobs.batching import in_batches
from infra.jobs.services import JobKind
from operations.models import Erasure
from operations.services.erasure import leftovers
from operations.services.erasure.messages import MessageEraser, erasable_strings
from operations.services.erasure.places import PLACES, Place
from operations.services.erasure.shared import delete_videos, paint_over_text, refresh_procedure
from procedures.models import Procedure, Step, Tag
from procedures.services import importing
from recorder.models import Clip, Recording, Screenshot
from recorder.perception import ocr
from recorder.services import redaction, text_indexing, videos
from teams import activity
from teams.models import Membership

ERASE = JobKind("operations.erase_text")
MIN_LENGTH = 3
# A text of this many letters and digits is seldom a part of another word by chance.
DISTINCTIVE_LENGTH = 7
IDS_PER_QUERY = 500
# For each model with a page: the model that has its screenshots, the lookup path back, and the id's column.
SCREENSHOTS: list[tuple[type[Model], type[Model], str, str]] = [
    (Screenshot, Screenshot, "pk", "pk"),
    (Recording, Screenshot, "events__recording", "pk"),
    (Recording, Screenshot, "parts__part__events__recording", "pk"),
    (Procedure, Step, "version__procedure", "screenshot"),
    (Recording, Screenshot, "concluded_events__recording", "pk"),
    (Procedure, Step, "version__procedure", "result_screenshot"),
    (Procedure, Repair, "procedure", "screenshot"),
    (Execution, Execution, "pk", "screenshot"),
    (Task, TaskPicture, "task", "screenshot"),
]


@dataclass
class Matches:
    count: int = 0
    pages: set[Any] = field(default_factory=set)
    kept_because: str = ""


@dataclass
class Search:
    places: dict[str, Matches] = field(default_factory=dict)
    """By the label of the place."""
    words: Counter[str] = field(default_factory=Counter)
    """The longer words of which the text is a part."""


def is_distinctive(text: str) -> bool:
    """Whether the text is long enough to be erased by default from longer words that contain it."""
    return sum(map(str.isalnum, text)) + sum(map(str.isdigit, text)) / 2 >= DISTINCTIVE_LENGTH


def is_unreadable(team_id: UUID, text: str) -> bool:
    """Whether a screenshot may show the text in letters that OCR cannot read."""
    return not text.isascii() and Screenshot.objects.filter(team=team_id).exists() and not ocr.can_read(text)


def find(owner: Membership, text: str) -> Search:
    _require_allowed(owner, text)
    eraser, search = MessageEraser([text]), Search()
    for place in PLACES:
        ids = []
        for pk, values in redaction.find_rows(place.rows_of(owner.team_id), eraser, *place.names):
            if words := [
                word for each in erasable_strings(values) for _, word in eraser.matcher.matches(each)
            ]:
                ids.append(pk)
                search.words.update(set(filter(None, words)))
        if ids:
            matches = search.places.setdefault(place.label, Matches(kept_because=place.kept_because))
            matches.count += len(ids)
            pages = place.pages_of(ids[:IDS_PER_QUERY])[
                : max(limits.ERASURE_LINKS_SHOWN - len(matches.pages), 0)
            ]
            matches.pages |= {each for each in pages if hasattr(each, "get_absolute_url")}
    return search


@transaction.atomic
def queue_erasure(
    owner: Membership, text: str, *, words: Collection[str] = (), exclude: Collection[str] = ()
) -> Erasure:
    """Queue a text's erasure, also from the longer `words` but not from those in `exclude`.

    For any other longer word, `is_distinctive` decides.
    """
    _require_allowed(owner, text)
    parameters = {"text": text, "words": list(words), "but": list(exclude)}  # These keys are stored.
    erasure = Erasure.create_for(owner, Erasure.Kind.TEXT, parameters)
    activity.log(owner, activity.Kind.REDACTED, say("erased a text from all of the team’s data."))
    ERASE.enqueue(erasure)
    return erasure


def erase(erasure_id: UUID) -> None:
    """Erase a text. Screenshots and videos go first, since the rows' text says which show it, and where."""
    for erasure in Erasure.objects.filter(pk=erasure_id).exclude(encrypted_order=""):
        eraser, team_id = _create_eraser(erasure), erasure.team_id
        # An upload that waits to be confirmed may have the text in any format.
        importing.discard_previews(team_id, before=timezone.now())
        _erase_screenshots(erasure, eraser)
        for place in erasure.track_progress([each for each in PLACES if not each.kept_because], until=90):
            redaction.erase_from(place.rows_of(team_id), eraser, *place.names)
        for procedure_id in erasure.track_progress(erasure.procedures, until=95):
            refresh_procedure(procedure_id)
        for batch in in_batches(Execution.objects.filter(team=team_id, status="running")):
            batch.update(redactions=F("redactions") + 1)
        delete_videos(team_id)
        # A downloaded file may be of any format, so it cannot be searched.
        files.delete(RunFile.objects.filter(team=team_id))
        left = _places_left(erasure)
        leftovers.clear_leftovers(team_id)
        erasure.update(encrypted_order="", progress=100, left=left)


def unread_procedures(erasure: Erasure) -> QuerySet[Procedure]:
    """Return the procedures that had the text and have screenshots that OCR has not read."""
    rows = Procedure.objects.filter(pk__in=erasure.procedures[:IDS_PER_QUERY], deleted_at=None)
    return rows.filter(
        versions__steps__screenshot__in=text_indexing.unread_screenshots(erasure.team_id)
    ).distinct()


def _require_allowed(owner: Membership, text: str) -> None:
    owner.require_owner()
    if sum(map(str.isalnum, text)) < MIN_LENGTH - any("\u3040" <= each <= "\ud7af" for each in text):
        raise Invalid(
            say_count(
                "Give at least {count} letter or digit.",
                "Give at least {count} letters or digits.",
                MIN_LENGTH,
            ),
            field="text",
        )


def _create_eraser(erasure: Erasure) -> Eraser:
    parameters = erasure.parameters
    text, words, excluded = parameters["text"], set(parameters["words"]), set(parameters["but"])
    by_default = is_distinctive(text)

    def should_erase(word: str) -> bool:
        return word in words or (by_default and word not in excluded)

    return MessageEraser([text], should_erase=should_erase, new_name=f"x{erasure.pk.hex[:6]}")


def _places_left(erasure: Erasure) -> list[str]:
    """Return the labels of the places that still have the text.

    A longer word counts unless the owner excluded it, since OCR may have read it after they chose.
    """
    spared = set(erasure.parameters["but"])
    eraser = MessageEraser([erasure.parameters["text"]], should_erase=lambda word: word not in spared)
    return list(dict.fromkeys(each.label for each in PLACES if any(_ids_with(eraser, each, erasure.team_id))))


def _erase_screenshots(erasure: Erasure, eraser: Eraser) -> None:
    pages = defaultdict[type, set[Any]](set)
    for place in erasure.track_progress(PLACES, until=20):
        for ids in _chunks(list(_ids_with(eraser, place, erasure.team_id))):
            found = place.pages_of(ids)
            pages[found.model].update(found.values_list("pk", flat=True))
    pages[Procedure].update(Procedure.objects.filter(tags__in=pages[Tag]).values_list("pk", flat=True))
    # An earlier attempt may have erased the words of some already.
    erasure.update(procedures=sorted({*erasure.procedures, *map(str, pages[Procedure])}))
    shown = {
        each
        for page, model, path, column in SCREENSHOTS
        for ids in _chunks(list(pages[page]))
        for each in model._base_manager.filter(**{f"{path}__in": ids}).values_list(column, flat=True)
    }
    for ids in _chunks(list(pages[Recording])):
        for batch in in_batches(Clip.objects.filter(recording__in=ids)):
            videos.delete_clips(batch)
    for screenshot_id in erasure.track_progress(list(shown - {None}), until=70):
        paint_over_text(screenshot_id, eraser)


def _ids_with(eraser: Eraser, place: Place, team_id: UUID) -> Iterator[Any]:
    for pk, values in redaction.find_rows(place.rows_of(team_id), eraser, *place.names):
        if any(eraser.text(each) != each for each in erasable_strings(values)):
            yield pk


def _chunks(ids: list[Any]) -> Iterator[list[Any]]:
    return (ids[at : at + IDS_PER_QUERY] for at in range(0, len(ids), IDS_PER_QUERY))
