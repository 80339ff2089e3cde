"""Erases a part of a page that someone blurs while recording from the steps that came before."""

from collections import Counter
from collections.abc import Iterator
from uuid import UUID

from django.db import transaction

from core.errors import Outage
from core.protocol.uploads import BlurUpload
from core.screen.digests import phrases_with
from core.screen.elements import Element, Screen
from core.screen.geometry import Provenance, Rect, around, gap, grown, to_document, to_global, to_image
from core.screen.text_eraser import Eraser, strings_in
from core.screen.urls import origin_of, url_pattern
from guidance.runs.models import Blur
from infra.jobs.models import Queue
from infra.jobs.services import JobKind
from operations.models import Erasure
from operations.services.erasure.leftovers import clear_database
from operations.services.erasure.shared_steps import texts_in
from recorder.models import RecordedEvent, Recording, Screenshot
from recorder.services import recordings, redaction, videos
from teams.models import Membership

BLUR = JobKind("operations.blur", Queue.MINING)
# The elements nearest to the part, by which it is placed on an earlier screen. Two of them have to be there.
ANCHORS = 4
MARGIN = 3


def blur(member: Membership, recording: Recording, part: BlurUpload) -> None:
    """Erase it now, before the recording can be mined.

    A job then looks for it with OCR, which takes longer.
    """
    with transaction.atomic():
        recordings.require_open(recordings.own(member, recording))
        place = {"origin": origin_of(part.origin), "page": url_pattern(part.url), "selector": part.selector}
        if not Blur.objects.filter(team=member.team, **place).exists():
            Blur.objects.create(team=member.team, **place)
        order = {"recording": str(recording.pk), "part": part.as_json()}
        run = BLUR.reserve(now := Erasure.ordered(member, Erasure.Kind.BLUR, reads=False, **order))
    run()
    now.refresh_from_db()
    if not now.is_done:
        raise Outage("It has not been blurred yet. Try again.")
    BLUR.enqueue(Erasure.ordered(member, Erasure.Kind.BLUR, reads=True, **order))


def erase_earlier(erasure_id: UUID) -> None:
    for erasure in Erasure.objects.filter(pk=erasure_id).exclude(encrypted_order=""):
        order = erasure.order
        for recording in Recording.objects.filter(pk=order["recording"]):
            _erase_from(recording, BlurUpload.read(order["part"]), reads=order["reads"])
        if order["reads"]:
            clear_database()
        erasure.note(encrypted_order="", progress=100)


def _erase_from(recording: Recording, part: BlurUpload, *, reads: bool) -> None:
    digests, screens, events = set(part.digests), recording.screens.all(), recording.events.all()
    stored = {
        each
        for rows in (screens, events)
        for data in rows.values_list("data", flat=True)
        for each in strings_in(data)
    }
    phrases = {phrase for each in stored for phrase in phrases_with(digests, each)}
    last = screens.filter(data__url=part.url).order_by("created_at").last()
    latest = last.screen if last else None
    for screenshot in list(Screenshot.objects.filter(events__recording=recording).distinct()):
        texts = texts_in(screenshot, reads=reads)
        own = [] if reads else list(events.filter(screenshot=screenshot).select_related("screen_before"))
        regions = [box for row in own for box in _places_in(row, screenshot, part, latest)]
        if part.rect:
            phrases |= {
                phrase
                for box in regions
                for phrase, is_data in redaction.phrases_in(texts, box).items()
                if is_data
            }
        regions += [each.box for each in texts if any(phrases_with(digests, each.text))]
        redaction.paint_over(screenshot, regions, Eraser(phrases))
    videos.delete_clips(recording.clips.all())
    redaction.erase_from(events, Eraser(phrases), "data", "summary")
    redaction.erase_from(screens, Eraser(phrases), "data", "label")


def _places_in(
    row: RecordedEvent, screenshot: Screenshot, part: BlurUpload, latest: Screen | None
) -> Iterator[Rect]:
    """Yield where the part was in an earlier step's picture.

    `latest` is the screen on which it was blurred.
    """
    screen, shot = (
        row.screen_before.screen,
        (row.event.target and row.event.target.provenance) or Provenance(),
    )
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
    place = around([(x + across, y + down, width, height) for across, down in shifts])
    yield to_image(to_global(grown(place, MARGIN), shot), shot)


def _shifts(part: Rect, latest: Screen, earlier: Screen) -> Iterator[tuple[float, float]]:
    """Yield how far each of the part's nearest neighbours stood from where it stands now."""
    now, then = _placed(latest), _placed(earlier)
    for name in sorted(now, key=lambda each: gap(now[each], part))[:ANCHORS]:
        if name in then:
            yield then[name][0] - now[name][0], then[name][1] - now[name][1]


def _placed(screen: Screen) -> dict[tuple[object, ...], Rect]:
    """Return the place in the document of each element that has no twin."""

    def name_of(element: Element) -> tuple[object, ...]:
        return element.role, element.label, element.row

    counts, provenance = Counter(map(name_of, screen.elements)), screen.provenance or Provenance()
    return {
        name_of(each): to_document(each.rect_px, provenance)
        for each in screen.elements
        if each.rect_px and counts[name_of(each)] == 1
    }
