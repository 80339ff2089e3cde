"""The person's input, from an event tap that only listens, and so cannot delay it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import objc
import Quartz

from core.messages import say
from core.screen.geometry import centre
from desktop.platforms.interface import Button, Key, Listener, Press
from desktop.platforms.macos.layout import Layout
from desktop.platforms.macos.windows import permission_error

POLL_SECONDS = 0.1
PRESSES: dict[int, tuple[Button, bool]] = {
    Quartz.kCGEventLeftMouseDown: ("left", True),
    Quartz.kCGEventLeftMouseUp: ("left", False),
    Quartz.kCGEventRightMouseDown: ("right", True),
    Quartz.kCGEventRightMouseUp: ("right", False),
    Quartz.kCGEventOtherMouseDown: ("middle", True),
    Quartz.kCGEventOtherMouseUp: ("middle", False),
}
# By their virtual key codes, which are the same on every keyboard.
NAMES = {
    **{36: "Enter", 76: "Enter", 53: "Escape", 48: "Tab"},
    **{126: "ArrowUp", 125: "ArrowDown", 123: "ArrowLeft", 124: "ArrowRight"},
    **{code: f"F{at}" for at, code in enumerate((122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111), 1)},
}


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    def receive(proxy: object, kind: int, event: Any, context: object) -> Any:
        if kind in (Quartz.kCGEventTapDisabledByTimeout, Quartz.kCGEventTapDisabledByUserInput):
            Quartz.CGEventTapEnable(tap, True)
        else:
            listener(_parse_input(kind, event))
        return event

    # Without the permission, a tap can still be created, but it receives no keys.
    tap = Quartz.CGPreflightListenEventAccess() and Quartz.CGEventTapCreate(
        Quartz.kCGSessionEventTap,
        Quartz.kCGHeadInsertEventTap,
        Quartz.kCGEventTapOptionListenOnly,
        sum(1 << kind for kind in (*PRESSES, Quartz.kCGEventKeyDown)),
        receive,
        None,
    )
    if not tap:
        raise permission_error(say("Input Monitoring"))
    is_over = threading.Event()
    thread = threading.Thread(target=_run_tap, args=[tap, is_over], daemon=True)
    thread.start()
    try:
        yield
    finally:
        is_over.set()
        thread.join()


def _run_tap(tap: Any, is_over: threading.Event) -> None:
    source = Quartz.CFMachPortCreateRunLoopSource(None, tap, 0)
    Quartz.CFRunLoopAddSource(Quartz.CFRunLoopGetCurrent(), source, Quartz.kCFRunLoopDefaultMode)
    while not is_over.is_set():
        with objc.autorelease_pool():
            Quartz.CFRunLoopRunInMode(Quartz.kCFRunLoopDefaultMode, POLL_SECONDS, False)
    Quartz.CFMachPortInvalidate(tap)


def _parse_input(kind: int, event: Any) -> Press | Key:
    if kind in PRESSES:
        (button, is_down), (x, y) = PRESSES[kind], Quartz.CGEventGetLocation(event)
        return Press(button, centre(Layout().pixels((x, y, 0, 0))), is_down)
    masks = (
        Quartz.kCGEventFlagMaskControl,
        Quartz.kCGEventFlagMaskCommand,
        Quartz.kCGEventFlagMaskAlternate,
        Quartz.kCGEventFlagMaskShift,
    )
    ctrl, cmd, alt, shift = (bool(Quartz.CGEventGetFlags(event) & each) for each in masks)
    key = NAMES.get(Quartz.CGEventGetIntegerValueField(event, Quartz.kCGKeyboardEventKeycode), "")
    if not key and (cmd or ctrl):
        _, text = Quartz.CGEventKeyboardGetUnicodeString(event, 1, None, None)
        # With Ctrl, a letter comes as its control character.
        key = "".join(chr(ord(each) + 64) if each < " " else each for each in text).strip()
    return Key.of(key, ctrl=ctrl, cmd=cmd, alt=alt, shift=shift)
