"""The person's input, from X11's RECORD extension, which only copies input and so cannot delay it."""

import struct
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from Xlib import XK, X
from Xlib.display import Display
from Xlib.ext import record

from core import limits
from core.messages import say
from desktop.platforms.interface import Button, Key, Listener, Press, Unavailable
from desktop.platforms.linux.windows import connect

BUTTONS: dict[int, Button] = {1: "left", 2: "middle", 3: "right"}
NAMES = {
    XK.XK_Return: "Enter",
    XK.XK_KP_Enter: "Enter",
    XK.XK_Escape: "Escape",
    XK.XK_Tab: "Tab",
    XK.XK_Up: "ArrowUp",
    XK.XK_Down: "ArrowDown",
    XK.XK_Left: "ArrowLeft",
    XK.XK_Right: "ArrowRight",
    **{XK.XK_F1 + at: f"F{at + 1}" for at in range(12)},
}
ALT_GR = 0xFE03
MODIFIERS = {*range(XK.XK_Shift_L, XK.XK_Hyper_R + 1), XK.XK_Num_Lock, XK.XK_Mode_switch, ALT_GR}
# The fields of an X event: type, key or button, pointer position and held modifiers.
EVENT = struct.Struct("=BB18xhh4xH2x")
_NOTHING = dict.fromkeys(("core_requests", "core_replies", "delivered_events", "errors"), (0, 0))
WANTED = _NOTHING | {
    "ext_requests": (0, 0, 0, 0),
    "ext_replies": (0, 0, 0, 0),
    "device_events": (X.KeyPress, X.ButtonRelease),
    "client_started": False,
    "client_died": False,
}


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    # The recording connection blocks, so a second connection is needed to stop it.
    with closing(connect()) as control, closing(connect()) as stream:
        if not control.has_extension("RECORD"):
            raise Unavailable(say("The X server cannot report input."), say("Turn on its RECORD extension."))
        context, has_begun = stream.record_create_context(0, [record.AllClients], [WANTED]), threading.Event()

        def receive(reply: Any) -> None:
            has_begun.set()
            for fields in EVENT.iter_unpack(reply.data) if reply.category == record.FromServer else ():
                if event := _parse_input(control, *fields):
                    listener(event)

        thread = threading.Thread(target=stream.record_enable_context, args=[context, receive], daemon=True)
        thread.start()
        has_begun.wait(limits.DESKTOP_ANSWER_SECONDS)
        try:
            yield
        finally:
            control.record_disable_context(context)
            control.sync()
            thread.join(limits.DESKTOP_ANSWER_SECONDS)


def _parse_input(server: Display, kind: int, detail: int, x: int, y: int, held: int) -> Press | Key | None:
    if kind in (X.ButtonPress, X.ButtonRelease) and detail in BUTTONS:
        return Press(BUTTONS[detail], (x, y), is_down=kind == X.ButtonPress)
    if kind != X.KeyPress or (symbol := server.keycode_to_keysym(detail, 0)) in MODIFIERS:
        return None
    key = NAMES.get(symbol) or (chr(symbol) if 0x20 < symbol < 0x100 else "")
    ctrl, alt, shift = (bool(held & mask) for mask in (X.ControlMask, X.Mod1Mask, X.ShiftMask))
    # On X11, AltGr is a separate key, so Alt never types a character.
    return Key.of(key, ctrl=ctrl, alt=alt, shift=shift, alt_types=False)
