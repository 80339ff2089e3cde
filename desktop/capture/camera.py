"""Takes a video's frames, with all painted over that must not leave this computer."""

from collections.abc import Callable, Sequence

from PIL import Image

from core.screen.geometry import Rect, Region, grown, overlap
from desktop.capture import privacy
from desktop.capture.masking import FrameMasker
from desktop.capture.poller import Poller, is_ours
from desktop.capture.snapshots import PAINT, paint
from desktop.platforms.interface import Window


class Camera:
    def __init__(self, lookout: Poller, region: Region, may_show: Callable[[Window], bool]) -> None:
        self._lookout, self._region, self._may_show = lookout, region, may_show
        self._masker, self._fields = FrameMasker(), list[Rect]()
        self._last: tuple[Image.Image, Image.Image] | None = None

    def shoot(self) -> Image.Image:
        """A frame that differs from the last takes as long as reading it does."""
        platform = self._lookout.platform
        before, raw, after = platform.windows(), platform.grab(self._region), platform.windows()
        if self._last and raw == self._last[0]:
            return self._last[1]
        frame = Image.new("RGB", raw.size, PAINT)
        # A window that moved meanwhile was in either place, or between them.
        if [each.rect_px for each in before] == [each.rect_px for each in after]:
            frame.paste(raw, mask=self._shown(after, raw.size))
        readings = [self._lookout.read_now(each).reading for each in after if self._is_shown(each)]
        fields = [
            grown(each.rect_px, 1)
            for own in readings
            for each in own.elements
            if each.rect_px and privacy.is_private(each)
        ]
        # The frame was taken between the last reading and this one.
        paint(frame, self._region, [*self._fields, *fields])
        masked = self._masker.masked(frame)
        is_steady = before == after and fields == self._fields
        self._fields, self._last = fields, (raw, masked) if is_steady else None
        return masked

    def _is_shown(self, window: Window) -> bool:
        """Only the extension knows a site's rules, so a browser's pages are never shown."""
        is_in_view = min(overlap(window.rect_px, self._region)) > 0
        return is_in_view and self._may_show(window) and not (is_ours(window) or privacy.shows_pages(window))

    def _shown(self, windows: Sequence[Window], size: tuple[int, int]) -> Image.Image:
        shown = Image.new("1", size)
        for window in reversed(windows):
            paint(shown, self._region, [window.rect_px], "white" if self._is_shown(window) else "black")
        for window in filter(self._is_shown, windows[:1]):
            paint(shown, self._region, self._lookout.platform.menus_of(window), "white")
        return shown
