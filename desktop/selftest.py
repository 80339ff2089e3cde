"""Tries each part of the platform on the desktop as it is, for `stepmark doctor`. It keeps nothing."""

from collections.abc import Callable, Iterator
from contextlib import closing
from typing import NamedTuple

from core.screen.geometry import centre
from desktop.platforms import open_platform
from desktop.platforms.interface import Platform, Unavailable


class Finding(NamedTuple):
    part: str
    works: bool
    words: str


def examine() -> Iterator[Finding]:
    try:
        platform = open_platform()
    except Unavailable as problem:
        yield Finding("Desktop", False, problem.message)
        return
    with closing(platform):
        for part, trial in TRIALS.items():
            try:
                yield Finding(part, True, trial(platform))
            except Unavailable as problem:
                yield Finding(part, False, problem.message)


def _displays(platform: Platform) -> str:
    displays = platform.displays()
    platform.grab(displays[0].rect_px)
    return ", ".join(
        f"{each.rect_px[2]:g} × {each.rect_px[3]:g} at scale {each.scale_factor:g}" for each in displays
    )


def _input(platform: Platform) -> str:
    with platform.listen(lambda news: None):
        return "Clicks and keys can be heard"


def _controls(platform: Platform) -> str:
    if (window := platform.active_window()) is None:
        raise Unavailable("No window is active.", "Open one, and try again.")
    elements = [each for each in platform.scan(window) if each.rect_px]
    # This takes the displays, the windows and the tree to agree on where things are.
    if not any(each.rect_px and platform.window_at(centre(each.rect_px)) == window for each in elements):
        raise Unavailable(
            f"{window.app} shows no control in its window.", "Try it with another app in front."
        )
    return f"{len(elements)} in {window.app}"


TRIALS: dict[str, Callable[[Platform], str]] = {"Displays": _displays, "Input": _input, "Controls": _controls}
