"""Finds a text in all of a team's data, and erases it from there."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F, Model, QuerySet

from core import limits
from core.errors import Invalid
from core.screen.text_eraser import Eraser, strings_in
from guidance.repairs.models import Repair
from guidance.runs.models import Execution
from infra.jobs.batching import batches_of
from infra.jobs.services import JobKind
from operations.models import Erasure
from operations.services.erasure import leftovers
from operations.services.erasure.places import PLACES, Place
from operations.services.erasure.shared_steps import paint_where_shown, settle_procedure
from procedures.models import Procedure, Step, Tag
from recorder.models import Clip, Recording, Screenshot
from recorder.perception import ocr
from recorder.services import redaction, text_indexing, videos
from teams import activity
from teams.models import Membership

ERASE = JobKind("operations.erase_text")
SHORTEST = 3
# A text of this many letters and digits is seldom a part of another word by chance.
DISTINCTIVE = 7
IDS_A_QUERY = 500
# The pictures of each kind of page: the model that names them, its way to the page, and its column.
PICTURES: list[tuple[type[Model], type[Model], str, str]] = [
    (Screenshot, Screenshot, "pk", "pk"),
    (Recording, Screenshot, "events__recording", "pk"),
    (Recording, Screenshot, "parts__part__events__recording", "pk"),
    (Procedure, Step, "version__procedure", "screenshot"),
    (Procedure, Repair, "procedure", "screenshot"),
    (Execution, Execution, "pk", "screenshot"),
]


@dataclass
class Finds:
    count: int = 0
    pages: set[Any] = field(default_factory=set)


@dataclass
class Search:
    places: dict[str, Finds] = field(default_factory=dict)
    """By their kind."""
    words: Counter[str] = field(default_factory=Counter)
    """The longer words of which the text is a part."""


def is_distinctive(text: str) -> bool:
    """Whether to erase it from longer words too, unless the owner says otherwise."""
    return sum(map(str.isalnum, text)) + sum(map(str.isdigit, text)) / 2 >= DISTINCTIVE


def is_unreadable(team_id: UUID, text: str) -> bool:
    """Whether a picture may show it in letters that OCR does not know."""
    return not text.isascii() and Screenshot.objects.filter(team=team_id).exists() and not ocr.can_read(text)


def find(owner: Membership, text: str) -> Search:
    _require_allowed(owner, text)
    eraser, search = Eraser([text]), Search()
    for place in PLACES:
        ids = []
        for pk, values in redaction.rows_with(place.rows_of(owner.team_id), eraser, *place.names):
            if words := [word for each in strings_in(values) for _, word in eraser.matcher.matches(each)]:
                ids.append(pk)
                search.words.update(set(filter(None, words)))
        if ids:
            finds = search.places.setdefault(place.label, Finds())
            finds.count += len(ids)
            pages = place.pages_of(ids[:IDS_A_QUERY])[: max(limits.FINDS_SHOWN - len(finds.pages), 0)]
            finds.pages |= {each for each in pages if hasattr(each, "get_absolute_url")}
    return search


@transaction.atomic
def order_erasure(
    owner: Membership, text: str, *, words: Collection[str] = (), but: Collection[str] = ()
) -> Erasure:
    """`words` are longer words to erase it from, and `but` those to leave.

    Any other goes by `is_distinctive`.
    """
    _require_allowed(owner, text)
    erasure = Erasure.ordered(owner, Erasure.Kind.TEXT, text=text, words=list(words), but=list(but))
    activity.note(owner, activity.Kind.REDACTED, "erased a text from all of the team’s data.")
    ERASE.enqueue(erasure)
    return erasure


def erase(erasure_id: UUID) -> None:
    """Pictures and videos go first, since the rows' text says which show it, and where."""
    for erasure in Erasure.objects.filter(pk=erasure_id).exclude(encrypted_order=""):
        eraser, team_id = _eraser_for(erasure), erasure.team_id
        _erase_pictures(erasure, eraser)
        for place in erasure.each_of(PLACES, until=90):
            redaction.erase_from(place.rows_of(team_id), eraser, *place.names)
        for procedure_id in erasure.each_of(erasure.procedures, until=95):
            settle_procedure(procedure_id)
        for batch in batches_of(Execution.objects.filter(team=team_id, status="running")):
            batch.update(redactions=F("redactions") + 1)
        left = _places_left(erasure)
        leftovers.clear_leftovers(team_id)
        erasure.note(encrypted_order="", progress=100, left=left)


def unread_procedures(erasure: Erasure) -> QuerySet[Procedure]:
    """Return those that had the text, and whose pictures OCR could not be asked about."""
    rows = Procedure.objects.filter(pk__in=erasure.procedures[:IDS_A_QUERY], deleted_at=None)
    return rows.filter(versions__steps__screenshot__in=text_indexing.unread_in(erasure.team_id)).distinct()


def _require_allowed(owner: Membership, text: str) -> None:
    owner.require_owner()
    if sum(map(str.isalnum, text)) < SHORTEST - any("\u3040" <= each <= "\ud7af" for each in text):
        raise Invalid(f"Give at least {SHORTEST} letters or digits.", field="text")


def _eraser_for(erasure: Erasure) -> Eraser:
    order = erasure.order
    words, but, is_usual = set(order["words"]), set(order["but"]), is_distinctive(order["text"])

    def is_meant(word: str) -> bool:
        return word in words or (is_usual and word not in but)

    return Eraser([order["text"]], is_meant=is_meant, new_name=f"x{erasure.pk.hex[:6]}")


def _places_left(erasure: Erasure) -> list[str]:
    """A longer word counts unless the owner has spared it, since OCR may have read it after they chose."""
    spared = set(erasure.order["but"])
    eraser = Eraser([erasure.order["text"]], is_meant=lambda word: word not in spared)
    return list(dict.fromkeys(each.label for each in PLACES if any(_ids_with(eraser, each, erasure.team_id))))


def _erase_pictures(erasure: Erasure, eraser: Eraser) -> None:
    pages = defaultdict[type, set[Any]](set)
    for place in erasure.each_of(PLACES, until=20):
        for ids in _in_groups(list(_ids_with(eraser, place, erasure.team_id))):
            found = place.pages_of(ids)
            pages[found.model].update(found.values_list("pk", flat=True))
    pages[Procedure].update(Procedure.objects.filter(tags__in=pages[Tag]).values_list("pk", flat=True))
    # An earlier attempt may have erased the words of some already.
    erasure.note(procedures=sorted({*erasure.procedures, *map(str, pages[Procedure])}))
    shown = {
        each
        for page, model, way, column in PICTURES
        for ids in _in_groups(list(pages[page]))
        for each in model._base_manager.filter(**{f"{way}__in": ids}).values_list(column, flat=True)
    }
    for ids in _in_groups(list(pages[Recording])):
        for batch in batches_of(Clip.objects.filter(recording__in=ids)):
            videos.delete_clips(batch)
    for screenshot_id in erasure.each_of(list(shown - {None}), until=70):
        paint_where_shown(screenshot_id, eraser)


def _ids_with(eraser: Eraser, place: Place, team_id: UUID) -> Iterator[Any]:
    for pk, values in redaction.rows_with(place.rows_of(team_id), eraser, *place.names):
        if any(eraser.text(each) != each for each in strings_in(values)):
            yield pk


def _in_groups(ids: list[Any]) -> Iterator[list[Any]]:
    return (ids[at : at + IDS_A_QUERY] for at in range(0, len(ids), IDS_A_QUERY))
