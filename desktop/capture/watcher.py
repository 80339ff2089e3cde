"""Tells its audience of gestures and of settled windows, in the order in which they came about."""

import logging
import queue
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, Protocol

from core.screen.geometry import contains
from desktop.capture import gestures, privacy
from desktop.capture.gestures import Gesture, Heard, Typing
from desktop.capture.poller import HEARING_SECONDS, STANDING_SECONDS, Poller, is_ours
from desktop.capture.snapshots import Sight
from desktop.loops import repeating
from desktop.platforms.interface import Key, Press, Window

logger = logging.getLogger(__name__)

TURN_SECONDS = 0.06
# Typing that has rested this long is told, and told again if it goes on.
REST_SECONDS = 0.7
# They change a field's text, and only move about in it.
EDITING = frozenset(f"{held}+{key}" for held in ("Ctrl", "Cmd") for key in "VXZY")
MOVING = ("ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Ctrl+A", "Cmd+A")


class Audience(Protocol):
    def cares_for(self, window: Window) -> bool: ...

    def subject(self, windows: Sequence[Window]) -> Window | None:
        """The one of them that it wants to be shown."""

    def on_gesture(self, gesture: Gesture) -> None: ...

    def on_sight(self, sight: Sight) -> None:
        """It is shown the same one again and again."""


class Aim(NamedTuple):
    """Where input would have gone."""

    began_at: float
    ended_at: float
    pointed: Window | None
    active: Window | None


class Watch:
    """Input is only noted on the listener's thread. Whatever waits for an app is done on another."""

    def __init__(self, lookout: Poller, audience: Audience) -> None:
        self._lookout, self._platform, self._audience = lookout, lookout.platform, audience
        self._heard: queue.Queue[tuple[Press | Key, float, Heard | None]] = queue.Queue()
        self._aims: list[Aim] = []
        self._down: Heard | None = None
        self._typing: Typing | None = None
        self._last: Gesture | None = None

    @contextmanager
    def going(self) -> Iterator[None]:
        """All that was heard has been told when it ends."""
        self._lookout.forget()
        with repeating(self._look, TURN_SECONDS):
            with repeating(self._interpret, 0), self._platform.listen(self._hear_safely):
                yield
            while not self._heard.empty():
                self._interpret()
            self._end_typing(time.time())

    def _is_watched(self, window: Window) -> bool:
        return not is_ours(window) and self._audience.cares_for(window)

    def _look(self) -> None:
        began, subject = time.time(), self._audience.subject(self._lookout.survey())
        pointed, active = self._platform.window_at(self._platform.pointer()), self._platform.active_window()
        self._aims = [*self._aims[-1:], Aim(began, time.time(), pointed, active)]
        in_use = {each.handle: each for each in (pointed, active, subject) if each}
        for window in filter(self._is_watched, in_use.values()):
            self._lookout.look_at(window)

    def _hear_safely(self, news: Press | Key) -> None:
        """An error would end the listening, and nobody would know."""
        try:
            self._hear(news)
        except Exception:
            logger.exception("Some input could not be placed.")

    def _hear(self, news: Press | Key) -> None:
        now, heard = time.time(), None
        if isinstance(news, Key) or news.is_down:
            window = self._window_of(news, now)
            if (
                window
                and self._is_watched(window)
                and not (isinstance(news, Key) and privacy.shows_pages(window))
            ):
                heard = Heard(news, now, *self._lookout.standing(window, now), self._lookout.disturbed_at)
        if isinstance(news, Key) or not news.is_down:
            self._lookout.disturbed_at = now
        self._heard.put((news, now, heard))

    def _window_of(self, news: Press | Key, now: float) -> Window | None:
        """A key, or a tap on a touchpad, may have closed its window by the time that it is heard of."""
        found = (
            self._platform.active_window() if isinstance(news, Key) else self._platform.window_at(news.point)
        )
        aim = next((each for each in reversed(self._aims) if each.ended_at < now - HEARING_SECONDS), None)
        if aim is None or aim.began_at < max(self._lookout.disturbed_at, now - STANDING_SECONDS):
            return found
        then = aim.active if isinstance(news, Key) else aim.pointed
        if then is None or (found and found.handle == then.handle):
            return found
        is_in_it = isinstance(news, Key) or contains(then.rect_px, news.point)
        return (
            then
            if is_in_it and all(each.handle != then.handle for each in self._platform.windows())
            else found
        )

    def _interpret(self) -> None:
        try:
            news, at, heard = self._heard.get(timeout=TURN_SECONDS)
        except queue.Empty:
            return self._rest()
        if isinstance(news, Key):
            return self._on_key(news, at, heard)
        if news.is_down:
            self._end_typing(at)
            self._down = heard
        elif (began := self._down) and isinstance(down := began.news, Press):
            self._down = None
            self._on_release(began, down, news, at)
        return None

    def _on_release(self, heard: Heard, down: Press, up: Press, at: float) -> None:
        gesture = gestures.doubling(self._last, heard, down) or gestures.of_a_press(heard, down, up, at)
        window = heard.glimpse.window
        if gesture and (gesture.type != "drag" or not self._has_moved(window)):
            self._tell(gesture)

    def _has_moved(self, window: Window) -> bool:
        return any(each.handle == window.handle and each != window for each in self._lookout.survey())

    def _on_key(self, key: Key, at: float, heard: Heard | None) -> None:
        if key.name and key.name.replace("Shift+", "").endswith(MOVING):
            return None
        typing = self._typing
        is_there = heard and typing and heard.glimpse.window.handle == typing.first.glimpse.window.handle
        is_a_new_line = key.name in ("Enter", "Shift+Enter") and typing and typing.has_lines
        if key.name is None or key.name in EDITING or is_a_new_line:
            if typing and is_there:
                typing.last_at = at
                return self._notice(typing, at)
            self._end_typing(at)
            if heard and (choice := gestures.of_a_letter_in_a_menu(heard)):
                return self._tell(choice)
            self._typing = Typing(heard, at) if heard else None
        else:
            self._end_typing(at)
            if heard and not key.name.endswith("Tab"):
                self._tell(gestures.of_a_key(heard, key.name))
        return None

    def _rest(self) -> None:
        subject = self._audience.subject(self._lookout.windows)
        sight = subject and self._lookout.last_read(subject)
        if typing := self._typing:
            self._notice(typing, time.time())
            if time.time() - typing.last_at < REST_SECONDS:
                return
            self._tell_typing(typing)
        if sight and not self._down and self._heard.empty() and sight.glimpse.at > self._lookout.disturbed_at:
            self._audience.on_sight(sight)

    def _notice(self, typing: Typing, until: float) -> None:
        for sight in self._lookout.sights_of(typing.first.glimpse.window):
            typing.notice(sight, until=until if self._heard.empty() else min(until, self._heard.queue[0][1]))

    def _end_typing(self, at: float) -> None:
        if typing := self._typing:
            self._typing = None
            self._notice(typing, at)
            self._tell_typing(typing)

    def _tell_typing(self, typing: Typing) -> None:
        if typing.judged_at != typing.last_at:
            typing.judged_at = typing.last_at
            if entry := typing.gesture(self._sight_after(typing.last_at, typing.first.glimpse.window)):
                typing.told = entry
                self._tell(entry)

    def _sight_after(self, moment: float, window: Window) -> Sight:
        """The app needs a moment to show the last letter."""
        shown_at = moment + TURN_SECONDS
        time.sleep(max(shown_at - time.time(), 0))
        later = (each for each in reversed(self._lookout.sights_of(window)) if each.glimpse.at > shown_at)
        return next(later, None) or self._lookout.read_now(window)

    def _tell(self, gesture: Gesture) -> None:
        self._last = gesture
        self._audience.on_gesture(gesture)
