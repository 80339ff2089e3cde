"""The screenshot of a merged step: those of its two steps, one above the other."""

from core import limits
from core.screen.framing import Box, Markup
from procedures.models import Step
from recorder.images import blank_outside, stack_images
from recorder.models import ScreenshotPart
from recorder.services.screenshots import store_screenshot


def merge_screenshots(merged: Step, first: Step, second: Step, *, is_for_second: bool) -> None:
    """Set the merged step's screenshot and markup. `is_for_second` says whose target it has."""
    upper, lower = first.screenshot, second.screenshot
    marks = [Markup.read(each.markup) for each in (first, second)]
    own = marks[is_for_second]
    if not (upper and lower):
        shown = first if upper else second
        is_borrowed = shown.screenshot_id != merged.screenshot_id
        merged.screenshot_id, merged.markup = shown.screenshot_id, shown.markup
        if is_borrowed and merged.target and shown.framing:
            markup = Markup.read(shown.markup)
            merged.markup = markup.replace(crop=shown.framing.view, hides_marker=True).as_json()
        return
    top = 0
    if upper != lower:
        # What an editor has cropped away must not show again in exports and public links.
        picture, top = stack_images(
            blank_outside(upper.content(), marks[0].crop), blank_outside(lower.content(), marks[1].crop)
        )
        merged.screenshot = store_screenshot(first.team_id, picture, first.version.procedure_id)
        for part, at in (upper, 0), (lower, top):
            for each, offset in (part.pk, 0), *part.parts.values_list("part", "top"):
                ScreenshotPart.objects.get_or_create(whole=merged.screenshot, part_id=each, top=at + offset)
        upper_view = marks[0].crop or (0, 0, upper.width, upper.height)
        lower_view = marks[1].crop or (0, 0, lower.width, lower.height)
        own = own.replace(
            crop=_bounding_box(upper_view, lower_view, top),
            target_top=(own.target_top or 0) + top * is_for_second or None,
        )
    arrows = [*marks[0].arrows, *((a, b + top, c, d + top) for a, b, c, d in marks[1].arrows)]
    shifted = [each.replace(at=(each.at[0], each.at[1] + top)) for each in marks[1].captions]
    captions, most = [*marks[0].captions, *shifted], limits.MARKS_A_STEP
    merged.markup = own.replace(arrows=arrows[:most], captions=captions[:most]).as_json()


def _bounding_box(upper: Box, lower: Box, top: int) -> Box:
    left, right = min(upper[0], lower[0]), max(upper[0] + upper[2], lower[0] + lower[2])
    return left, upper[1], right - left, top + lower[1] + lower[3] - upper[1]
