"""Masked frames for a recording's video."""

from collections.abc import Callable, Sequence

from PIL import Image

from core.screen.geometry import Rect, Region, grown, overlap
from desktop.capture import privacy
from desktop.capture.masking import FrameMasker
from desktop.capture.poller import Poller, is_ours
from desktop.capture.snapshots import PAINT, paint
from desktop.platforms.interface import Window


class Camera:
    def __init__(self, poller: Poller, region: Region, is_allowed: Callable[[Window], bool]) -> None:
        self._poller, self._region, self._is_allowed = poller, region, is_allowed
        self._masker, self._fields = FrameMasker(), list[Rect]()
        self._last: tuple[Image.Image, Image.Image] | None = None

    def take_frame(self) -> Image.Image:
        """Return a masked frame. If it differs from the last one, this waits for a scan and OCR."""
        platform = self._poller.platform
        before, raw, after = platform.windows(), platform.grab(self._region), platform.windows()
        if self._last and raw == self._last[0]:
            return self._last[1]
        frame = Image.new("RGB", raw.size, PAINT)
        # If a window moved during the grab, its position is unknown, so the frame stays blank.
        if [each.rect_px for each in before] == [each.rect_px for each in after]:
            frame.paste(raw, mask=self._visible_mask(after, raw.size))
        scans = [self._poller.take_snapshot(each).scan for each in after if self._is_shown(each)]
        private = (each for scan in scans for each in scan.elements if privacy.is_private(each))
        fields = [grown(each.rect_px, 1) for each in private if each.rect_px]
        # The frame was taken between the previous scan and this one, so paint over the fields of both.
        paint(frame, self._region, [*self._fields, *fields])
        masked = self._masker.masked(frame)
        is_steady = before == after and fields == self._fields
        self._fields, self._last = fields, (raw, masked) if is_steady else None
        return masked

    def _is_shown(self, window: Window) -> bool:
        # A browser's pages are never shown, since only the extension knows a site's privacy rules.
        is_in_view = min(overlap(window.rect_px, self._region)) > 0
        return is_in_view and self._is_allowed(window) and not (is_ours(window) or privacy.is_browser(window))

    def _visible_mask(self, windows: Sequence[Window], size: tuple[int, int]) -> Image.Image:
        shown = Image.new("1", size)
        for window in reversed(windows):
            paint(shown, self._region, [window.rect_px], "white" if self._is_shown(window) else "black")
        for window in filter(self._is_shown, windows[:1]):
            paint(shown, self._region, self._poller.platform.menus_of(window), "white")
        return shown
