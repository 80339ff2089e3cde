"""A test of each part of the platform on the live desktop, for `stepmark doctor`. It stores nothing."""

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from core.messages import say
from core.screen.geometry import centre
from desktop.platforms import open_platform
from desktop.platforms.interface import Platform, Unavailable


class Finding(NamedTuple):
    part: str
    works: bool
    words: str


def run_probes() -> Iterator[Finding]:
    try:
        platform = open_platform()
    except Unavailable as problem:
        yield Finding("Desktop", False, problem.message)
        return
    with closing(platform):
        for part, probe in PROBES.items():
            try:
                yield Finding(part, True, probe(platform))
            except Unavailable as problem:
                yield Finding(part, False, problem.message)


def _try_displays(platform: Platform) -> str:
    displays = platform.displays()
    platform.grab(displays[0].rect_px)
    sizes = ((*each.rect_px[2:], each.scale_factor) for each in displays)
    return ", ".join(f"{width:g} × {height:g} at scale {scale:g}" for width, height, scale in sizes)


def _try_input(platform: Platform) -> str:
    with platform.listen(lambda event: None):
        return "Clicks and keys can be captured"


def _try_controls(platform: Platform) -> str:
    if (window := platform.active_window()) is None:
        raise Unavailable(say("No window is active."), say("Open one, and try again."))
    elements = [each for each in platform.scan(window) if each.rect_px]
    # This passes only if the displays, the windows and the accessibility tree agree on coordinates.
    if not any(each.rect_px and platform.window_at(centre(each.rect_px)) == window for each in elements):
        remedy = say("Try it with another app in front.")
        raise Unavailable(say("{app} shows no control in its window.", app=window.app), remedy)
    return f"{len(elements)} in {window.app}"


PROBES = {"Displays": _try_displays, "Input": _try_input, "Controls": _try_controls}
