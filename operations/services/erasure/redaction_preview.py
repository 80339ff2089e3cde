"""What a redaction would change, for an editor to look over before anything is erased."""

import re
import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from uuid import UUID

from django.db.models import Model, Q, QuerySet

from automation.agent.models import Task
from core import limits
from core.documents import fingerprint_of
from core.screen.geometry import Rect
from core.screen.text_eraser import Eraser
from guidance.repairs.models import Repair
from operations.services.erasure.shared_steps import texts_in
from procedures.models import Comment, Procedure, Review, Step, Version
from recorder.models import Recording, Screenshot
from recorder.services import redaction

# What people read, with the way from each to its procedure.
WORDING: list[tuple[type[Model], str, list[str]]] = [
    (Version, "procedure", ["title", "description", "phrases"]),
    (Step, "version__procedure", ["heading", "instruction", "example", "options"]),
    (Comment, "procedure", ["text"]),
    (Review, "version__procedure", ["note", "answer"]),
]
# No word of a language looks like this, so it is a record's even if only OCR has read it.
_IDENTIFIER = re.compile(r"@|\d{4}|\d[^\W\d_]+\d|[^\W\d_]\d+[^\W\d_]")


@dataclass
class Sentence:
    text: str
    erased: str
    is_suggested: bool
    """It has a record's data. Any other may only share its words with a label in the picture."""
    places: set[str] = field(default_factory=set)

    @property
    def id(self) -> str:
        return fingerprint_of(self.text)


@dataclass
class OtherPicture:
    screenshot: Screenshot
    boxes: list[Rect]
    is_suggested: bool
    places: list[str]


@dataclass
class Plan:
    screenshot: Screenshot
    region: Rect
    phrases: list[str]
    data: Eraser
    """For those of the phrases that are known to be a record's."""
    sentences: list[Sentence]

    @property
    def regions(self) -> list[Rect]:
        return [self.region]

    @property
    def sharers(self) -> list[Procedure]:
        """The procedures that show this very screenshot."""
        return list(Procedure.objects.filter(versions__steps__screenshot=self.screenshot).distinct())

    @property
    def has_video(self) -> bool:
        return recordings_of([self.screenshot.pk]).filter(clips__isnull=False).exists()


def plan_redaction(screenshot: Screenshot, region: Rect, phrases: Sequence[str] | None = None) -> Plan:
    """`phrases` are by default those in the region. Any other that is given counts as a record's data."""
    redaction.require_within(screenshot, region)
    shown = redaction.phrases_in(texts_in(screenshot), region)
    phrases = list(shown) if phrases is None else list(filter(None, map(str.strip, phrases)))
    procedures = related_procedures([screenshot.pk])
    examples = Step.objects.filter(version__procedure__in=procedures).values_list("example", flat=True)
    known = [each for each in phrases if shown.get(each, True) or _IDENTIFIER.search(each)]
    data, eraser, sentences = (
        Eraser([*known, *set(examples) & set(phrases)]),
        Eraser(phrases),
        dict[str, Sentence](),
    )
    for text, place in _wording_of(procedures):
        if (erased := eraser.text(text)) != text:
            sentences.setdefault(text, Sentence(text, erased, data.text(text) != text)).places.add(place)
    return Plan(screenshot, region, phrases, data, list(sentences.values()))


def other_pictures(plan: Plan, *, reads: bool) -> tuple[list[OtherPicture], int]:
    """Return those that show the same text, and how many more OCR has not read."""
    own, eraser = plan.screenshot, Eraser(plan.phrases)
    procedures, found, unread = related_procedures([own.pk]), [], 0
    in_steps = Q(pk__in=Step.objects.filter(version__procedure__in=procedures).values("screenshot"))
    near = in_steps | Q(pk__in=Repair.objects.filter(procedure__in=procedures).values("screenshot"))
    near |= Q(events__recording__in=recordings_of([own.pk])) | Q(parts__part=own) | Q(copies__whole=own)
    rows = (
        Screenshot.objects.filter(near | Q(digest=own.digest), team=own.team_id).exclude(pk=own.pk).distinct()
    )
    deadline = time.monotonic() + limits.PREVIEW_OCR_SECONDS
    for each in list(rows.order_by("created_at")):
        if each.digest == own.digest:
            found.append(OtherPicture(each, [plan.region], False, _titles_with(each)))
            continue
        texts = texts_in(each, reads=reads and bool(plan.phrases) and time.monotonic() < deadline)
        unread += Screenshot.objects.filter(pk=each.pk, text__isnull=True).exists()
        if boxes := redaction.boxes_with(eraser, texts):
            found.append(
                OtherPicture(each, boxes, bool(redaction.boxes_with(plan.data, texts)), _titles_with(each))
            )
    return found, unread


def recordings_of(screenshots: Collection[UUID]) -> QuerySet[Recording]:
    shown = Q(events__screenshot__in=screenshots) | Q(events__screenshot__copies__whole__in=screenshots)
    return Recording.objects.filter(pk__in=Recording.objects.filter(shown).values("pk"))


def related_procedures(screenshots: Collection[UUID]) -> list[Procedure]:
    """Return those that show one of these or are of the same recordings, and any that share their repairs."""
    recordings = recordings_of(screenshots)
    ways = [
        Q(source__sources__recording__in=recordings),
        Q(versions__steps__screenshot__in=screenshots),
        Q(versions__steps__screenshot__events__recording__in=recordings),
        Q(draft__edits__steps__screenshot__in=screenshots),
        Q(pk__in=Repair.objects.filter(screenshot__in=screenshots).values("procedure")),
    ]
    found, new = set[Procedure](), {each for way in ways for each in Procedure.objects.filter(way).distinct()}
    while new := new - found:
        found |= new
        shared = Repair.objects.filter(Q(source__procedure__in=new) | Q(offers__procedure__in=new))
        new = set(Procedure.objects.filter(pk__in=shared.values("procedure")))
    return list(found)


def tasks_of(procedures: Collection[Procedure]) -> QuerySet[Task]:
    """The agent may have seen the same pages."""
    return Task.objects.filter(
        Q(site__in={each.site_id for each in procedures} - {None}) | Q(draft__in=procedures)
    )


def _wording_of(procedures: list[Procedure]) -> Iterator[tuple[str, str]]:
    """Yield each sentence, with the name of where it stands."""
    titles = {each.pk: str(each) for each in procedures}
    for model, way, fields in WORDING:
        for procedure, *values in model._base_manager.filter(**{f"{way}__in": procedures}).values_list(
            way, *fields
        ):
            yield from (
                (text, titles[procedure])
                for each in values
                for text in (each if isinstance(each, list) else [each])
            )
    for procedure, markup in Step.objects.filter(version__procedure__in=procedures).values_list(
        "version__procedure", "markup"
    ):
        yield from ((each["text"], titles[procedure]) for each in markup.get("captions", ()))
    yield from (
        (each, "A task for the agent") for each in tasks_of(procedures).values_list("goal", flat=True)
    )


def _titles_with(screenshot: Screenshot) -> list[str]:
    return sorted(map(str, Procedure.objects.filter(versions__steps__screenshot=screenshot).distinct()))
