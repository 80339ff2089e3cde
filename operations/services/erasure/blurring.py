"""Erases a part of a page from a recording's earlier steps, when someone blurs it while recording."""

from collections import Counter
from collections.abc import Iterator
from uuid import UUID

from django.db import transaction

from core.errors import Outage
from core.messages import say
from core.protocol.uploads import BlurUpload
from core.screen.digests import find_phrases
from core.screen.elements import Element, Screen
from core.screen.geometry import Provenance, Rect, bounding_box, gap, grown, to_document, to_global, to_image
from core.screen.urls import origin_of, url_pattern
from guidance.runs.models import Blur
from infra.jobs.models import Queue
from infra.jobs.services import JobKind
from operations.models import Erasure
from operations.services.erasure.leftovers import clear_database
from operations.services.erasure.messages import MessageEraser, erasable_strings
from operations.services.erasure.shared import shown_texts
from recorder.models import RecordedEvent, Recording, Screenshot
from recorder.services import recordings, redaction, videos
from teams.models import Membership

BLUR = JobKind("operations.blur", Queue.MINING)
# How many of the part's nearest elements locate it on an earlier screen. On another page, two must match.
ANCHORS = 4
MARGIN = 3


def blur(member: Membership, recording: Recording, part: BlurUpload) -> None:
    """Erase the part now, before the recording can be mined. Then queue a slower pass that uses OCR."""
    with transaction.atomic():
        recordings.require_open(recordings.lock_as_author(member, recording))
        place = {"origin": origin_of(part.origin), "page": url_pattern(part.url), "selector": part.selector}
        if not Blur.objects.filter(team=member.team, **place).exists():
            Blur.objects.create(team=member.team, **place)
        # "reads" says whether to use OCR.
        parameters = {"recording": str(recording.pk), "part": part.as_json(), "reads": False}
        run = BLUR.reserve(now := Erasure.create_for(member, Erasure.Kind.BLUR, parameters))
    run()
    now.refresh_from_db()
    if not now.is_done:
        raise Outage(say("It has not been blurred yet. Try again."))
    BLUR.enqueue(Erasure.create_for(member, Erasure.Kind.BLUR, parameters | {"reads": True}))


def run_blur(erasure_id: UUID) -> None:
    for erasure in Erasure.objects.filter(pk=erasure_id).exclude(encrypted_order=""):
        parameters = erasure.parameters
        for recording in Recording.objects.filter(pk=parameters["recording"]):
            _erase_from(recording, BlurUpload.read(parameters["part"]), use_ocr=parameters["reads"])
        if parameters["reads"]:
            clear_database()
        erasure.update(encrypted_order="", progress=100)


def _erase_from(recording: Recording, part: BlurUpload, *, use_ocr: bool) -> None:
    digests, screens, events = set(part.digests), recording.screens.all(), recording.events.all()
    documents = (data for rows in (screens, events) for data in rows.values_list("data", flat=True))
    stored = {each for data in documents for each in erasable_strings(data)}
    phrases = {phrase for each in stored for phrase in find_phrases(digests, each)}
    last = screens.filter(data__url=part.url).order_by("created_at").last()
    latest = last.screen if last else None
    for screenshot in list(Screenshot.objects.filter(events__recording=recording).distinct()):
        texts = shown_texts(screenshot, use_ocr=use_ocr)
        own = [] if use_ocr else list(events.filter(screenshot=screenshot).select_related("screen_before"))
        regions = [box for row in own for box in _regions_in(row, screenshot, part, latest)]
        if part.rect:
            for box in regions:
                phrases |= {
                    phrase for phrase, is_data in redaction.find_phrases(texts, box).items() if is_data
                }
        regions += [each.box for each in texts if any(find_phrases(digests, each.text))]
        redaction.paint_over(screenshot, regions, MessageEraser(phrases))
    videos.delete_clips(recording.clips.all())
    redaction.erase_from(events, MessageEraser(phrases), "data", "summary")
    redaction.erase_from(screens, MessageEraser(phrases), "data", "label")


def _regions_in(
    row: RecordedEvent, screenshot: Screenshot, part: BlurUpload, latest: Screen | None
) -> Iterator[Rect]:
    """Yield the part's regions in an earlier event's screenshot. It was blurred on the screen `latest`."""
    screen = row.screen_before.screen
    shot = (row.event.target and row.event.target.provenance) or Provenance()
    if part.rect is None:
        if any(each.frame_path for each in screen.elements):
            yield 0, 0, screenshot.width, screenshot.height
        return
    if origin_of(screen.url) != origin_of(part.url):
        return
    x, y, width, height = part.rect
    if part.is_fixed:
        scroll = ((latest or screen).provenance or Provenance()).scroll
        x, y = x + scroll[0], y + scroll[1]
    shifts = list(_shifts((x, y, width, height), latest, screen)) if latest else []
    if url_pattern(screen.url) == url_pattern(part.url):
        shifts = shifts or [(0, 0)]
    elif len(shifts) < 2:
        return
    place = bounding_box([(x + across, y + down, width, height) for across, down in shifts])
    yield to_image(to_global(grown(place, MARGIN), shot), shot)


def _shifts(part: Rect, latest: Screen, earlier: Screen) -> Iterator[tuple[float, float]]:
    """Yield the offset of each element near the part, from the latest screen to the earlier one."""
    now, then = _unique_rects(latest), _unique_rects(earlier)
    for name in sorted(now, key=lambda each: gap(now[each], part))[:ANCHORS]:
        if name in then:
            yield then[name][0] - now[name][0], then[name][1] - now[name][1]


def _unique_rects(screen: Screen) -> dict[tuple[object, ...], Rect]:
    """Return the rectangle in the document of each element whose role, label and row are unique."""

    def identify(element: Element) -> tuple[object, ...]:
        return element.role, element.label, element.row

    counts, provenance = Counter(map(identify, screen.elements)), screen.provenance or Provenance()
    return {
        identify(each): to_document(each.rect_px, provenance)
        for each in screen.elements
        if each.rect_px and counts[identify(each)] == 1
    }
