"""Works out what a redaction would change, for an editor to review before anything is erased."""

import re
import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from uuid import UUID

from django.db.models import Model, Q, QuerySet
from django.utils.translation import gettext as _

from automation.agent.models import Task
from core import limits
from core.documents import fingerprint_of
from core.errors import Forbidden
from core.messages import say
from core.screen.geometry import Rect
from core.screen.text_eraser import Eraser
from guidance.repairs.models import Repair
from operations.services.erasure.messages import MessageEraser
from operations.services.erasure.shared import shown_texts
from procedures.folder_limits import may_edit
from procedures.models import Comment, Procedure, Review, Step, StepPicture, Translation, Version
from recorder.models import Recording, Screenshot
from recorder.services import redaction
from teams.models import Membership

# The texts that people read: each model, its lookup path to the procedure, and its fields.
WORDING: list[tuple[type[Model], str, list[str]]] = [
    (Version, "procedure", ["title", "description", "phrases"]),
    (Step, "version__procedure", ["heading", "instruction", "alt_text", "example", "options"]),
    (Translation, "procedure", ["text"]),
    (Comment, "procedure", ["text"]),
    (Review, "version__procedure", ["note", "answer"]),
]
# No ordinary word matches this, so such a phrase is a record's data even if only OCR has read it.
_IDENTIFIER = re.compile(r"@|\d{4}|\d[^\W\d_]+\d|[^\W\d_]\d+[^\W\d_]")


@dataclass
class Sentence:
    text: str
    erased: str
    is_suggested: bool
    """Whether it holds a record's data. Otherwise it may only share words with a label on the screen."""
    places: set[str] = field(default_factory=set)

    @property
    def id(self) -> str:
        return fingerprint_of(self.text)


@dataclass
class RelatedScreenshot:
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
    """Erases only those phrases that are known to be a record's data."""
    sentences: list[Sentence]

    @property
    def regions(self) -> list[Rect]:
        return [self.region]

    @property
    def shown_in(self) -> list[Procedure]:
        return list(Procedure.objects.filter(versions__steps__screenshot=self.screenshot).distinct())

    @property
    def has_video(self) -> bool:
        return recordings_with([self.screenshot.pk]).filter(clips__isnull=False).exists()


def plan_redaction(
    member: Membership, screenshot: Screenshot, region: Rect, phrases: Sequence[str] | None = None
) -> Plan:
    """Plan a redaction. `phrases` default to the region's text; any other counts as a record's data."""
    redaction.require_within(screenshot, region)
    shown = redaction.find_phrases(shown_texts(screenshot), region)
    phrases = list(shown) if phrases is None else list(filter(None, map(str.strip, phrases)))
    require_editor_of_all(member, procedures := related_procedures([screenshot.pk]))
    examples = Step.objects.filter(version__procedure__in=procedures).values_list("example", flat=True)
    known = [each for each in phrases if shown.get(each, True) or _IDENTIFIER.search(each)]
    data, eraser = MessageEraser([*known, *set(examples) & set(phrases)]), MessageEraser(phrases)
    sentences: dict[str, Sentence] = {}
    for text, place in _readable_texts(procedures):
        if (erased := eraser.text(text)) != text:
            sentences.setdefault(text, Sentence(text, erased, data.text(text) != text)).places.add(place)
    return Plan(screenshot, region, phrases, data, list(sentences.values()))


def require_editor_of_all(member: Membership, procedures: Collection[Procedure]) -> None:
    if not all(may_edit(member, each) for each in {each.folder_id for each in procedures}):
        raise Forbidden(
            say("This screenshot is also used in a limited folder, so an owner has to redact it.")
        )


def find_related(plan: Plan, *, use_ocr: bool) -> tuple[list[RelatedScreenshot], int]:
    """Return the related screenshots that show the same text, and how many OCR has not read yet."""
    own, eraser = plan.screenshot, MessageEraser(plan.phrases)
    procedures, found, unread = related_procedures([own.pk]), [], 0
    steps, recordings = Step.objects.filter(version__procedure__in=procedures), recordings_with([own.pk])
    in_steps = Q(pk__in=steps.values("screenshot")) | Q(pk__in=steps.values("result_screenshot"))
    near = in_steps | Q(pk__in=Repair.objects.filter(procedure__in=procedures).values("screenshot"))
    near |= Q(pk__in=StepPicture.objects.filter(procedure__in=procedures).values("screenshot"))
    near |= Q(events__recording__in=recordings) | Q(concluded_events__recording__in=recordings)
    near |= Q(parts__part=own) | Q(copies__whole=own)
    rows = Screenshot.objects.filter(near | Q(digest=own.digest), team=own.team_id).exclude(pk=own.pk)
    deadline = time.monotonic() + limits.PREVIEW_OCR_SECONDS
    for each in list(rows.distinct().order_by("created_at")):
        if each.digest == own.digest:
            found.append(RelatedScreenshot(each, [plan.region], False, _procedure_titles(each)))
            continue
        texts = shown_texts(each, use_ocr=use_ocr and bool(plan.phrases) and time.monotonic() < deadline)
        unread += Screenshot.objects.filter(pk=each.pk, text__isnull=True).exists()
        if boxes := redaction.find_boxes(eraser, texts):
            has_data = bool(redaction.find_boxes(plan.data, texts))
            found.append(RelatedScreenshot(each, boxes, has_data, _procedure_titles(each)))
    return found, unread


def recordings_with(screenshots: Collection[UUID]) -> QuerySet[Recording]:
    shown = Q(events__screenshot__in=screenshots) | Q(events__screenshot__copies__whole__in=screenshots)
    shown |= Q(events__result_screenshot__in=screenshots)
    return Recording.objects.filter(pk__in=Recording.objects.filter(shown).values("pk"))


def related_procedures(screenshots: Collection[UUID]) -> list[Procedure]:
    """Return the procedures that share these screenshots or their recordings, or share repairs with those."""
    recordings = recordings_with(screenshots)
    lookups = [
        Q(source__sources__recording__in=recordings),
        Q(versions__steps__screenshot__in=screenshots),
        Q(versions__steps__result_screenshot__in=screenshots),
        Q(versions__steps__screenshot__events__recording__in=recordings),
        Q(step_pictures__screenshot__in=screenshots),
        Q(draft__edits__steps__screenshot__in=screenshots),
        Q(pk__in=Repair.objects.filter(screenshot__in=screenshots).values("procedure")),
    ]
    found, new = set[Procedure](), {each for q in lookups for each in Procedure.objects.filter(q).distinct()}
    while new := new - found:
        found |= new
        shared = Repair.objects.filter(Q(source__procedure__in=new) | Q(offers__procedure__in=new))
        new = set(Procedure.objects.filter(pk__in=shared.values("procedure")))
    return list(found)


def related_tasks(procedures: Collection[Procedure]) -> QuerySet[Task]:
    """Return the agent's tasks that may have visited the same pages as these procedures."""
    sites = {each.site_id for each in procedures} - {None}
    return Task.objects.filter(Q(site__in=sites) | Q(draft__in=procedures))


def _readable_texts(procedures: list[Procedure]) -> Iterator[tuple[str, str]]:
    """Yield each text that people read, with the title of the procedure that has it."""
    titles = {each.pk: str(each) for each in procedures}
    for model, path, fields in WORDING:
        rows = model._base_manager.filter(**{f"{path}__in": procedures})
        for procedure, *values in rows.values_list(path, *fields):
            texts = (text for each in values for text in (each if isinstance(each, list) else [each]))
            yield from ((text, titles[procedure]) for text in texts)
    steps = Step.objects.filter(version__procedure__in=procedures)
    for procedure, markup in steps.values_list("version__procedure", "markup"):
        yield from ((each["text"], titles[procedure]) for each in markup.get("captions", ()))
    for goal in related_tasks(procedures).values_list("goal", flat=True):
        yield goal, _("A task for the agent")


def _procedure_titles(screenshot: Screenshot) -> list[str]:
    steps = Step.objects.filter(Q(screenshot=screenshot) | Q(result_screenshot=screenshot))
    return sorted(map(str, Procedure.objects.filter(versions__steps__in=steps).distinct()))
