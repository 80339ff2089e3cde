"""The displays' pixels, from ScreenCaptureKit."""

import queue
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import Quartz
import ScreenCaptureKit as SC
from PIL import Image

from core import limits
from core.messages import say, sentences
from core.screen.geometry import Rect, overlap
from desktop.platforms.interface import Unavailable
from desktop.platforms.macos.layout import Layout, Panel


def grab(rect: Rect) -> Image.Image:
    """Return a box's pixels. A capture is of one display, so a box across two is pieced together."""
    if not hasattr(SC, "SCScreenshotManager"):
        raise Unavailable(say("Screenshots need macOS 14 or later."), say("Update macOS."))
    layout, whole = Layout(), Image.new("RGB", (round(rect[2]), round(rect[3])))
    x, y, width, _ = points = layout.points(rect)
    scale = rect[2] / width
    for panel in layout.panels:
        if min(extent := overlap(points, panel.points)) > 0:
            part = max(x, panel.points[0]), max(y, panel.points[1]), *extent
            size = max(round(part[2] * scale), 1), max(round(part[3] * scale), 1)
            whole.paste(
                _capture(panel, part, size), (round((part[0] - x) * scale), round((part[1] - y) * scale))
            )
    return whole


def _capture(panel: Panel, part: Rect, size: tuple[int, int]) -> Image.Image:
    options = SC.SCStreamConfiguration.alloc().init()
    options.setSourceRect_(Quartz.CGRectMake(part[0] - panel.points[0], part[1] - panel.points[1], *part[2:]))
    options.setWidth_(size[0])
    options.setHeight_(size[1])
    options.setShowsCursor_(False)
    options.setColorSpaceName_(Quartz.kCGColorSpaceSRGB)
    take = SC.SCScreenshotManager.captureImageWithFilter_configuration_completionHandler_
    shot = _wait_for(partial(take, _filter_of(panel), options))
    actual = Quartz.CGImageGetWidth(shot), Quartz.CGImageGetHeight(shot)
    pixels = bytes(Quartz.CGDataProviderCopyData(Quartz.CGImageGetDataProvider(shot)))
    return Image.frombytes("RGB", actual, pixels, "raw", "BGRX", Quartz.CGImageGetBytesPerRow(shot)).resize(
        size
    )


@lru_cache(maxsize=8)
def _filter_of(panel: Panel) -> Any:
    """Return the filter for all of a display. It is kept, since listing the displays takes long."""
    content = _wait_for(SC.SCShareableContent.getShareableContentWithCompletionHandler_)
    for display in content.displays():
        if display.displayID() == panel.handle:
            return SC.SCContentFilter.alloc().initWithDisplay_excludingWindows_(display, [])
    raise _no_screenshot(None)


def _wait_for(call: Callable[[Callable[[Any, Any], None]], None]) -> Any:
    """Return what a call gives its completion handler, which the system runs on a thread of its own."""
    answers = queue.SimpleQueue[tuple[Any, Any]]()
    call(lambda result, error: answers.put((result, error)))
    try:
        result, error = answers.get(timeout=limits.DESKTOP_ANSWER_SECONDS)
    except queue.Empty:
        raise _no_screenshot(None) from None
    if result is None:
        raise _no_screenshot(error)
    return result


def _no_screenshot(error: Any) -> Unavailable:
    reason = sentences(say("macOS gave no screenshot."), error and str(error.localizedDescription()))
    return Unavailable(reason, say("Unlock the screen, and allow Screen Recording again if macOS asks."))
