"""Stands in for macOS, with the form of tests/desktop/apps on it. It measures in points, as macOS does."""

import os
import queue
import threading
from contextlib import contextmanager, suppress
from functools import partial
from types import SimpleNamespace

from PIL import Image, ImageDraw

from tests.support.pyobjc import module_like, names_in

# A laptop's display, and a plain one to its left and a little higher. Each has its scale.
DISPLAYS = {1: ((0, 0, 1440, 900), 2), 2: ((-1920, -100, 1920, 1080), 1)}
KEYS = {"Enter": (36, "\r", ""), "Escape": (53, "\x1b", ""), "Ctrl+S": (1, "\x13", "Control")}
PID = 501


def constant(name):
    return names_in("ApplicationServices")[0][name]


def inside(point, box):
    return all(box[axis] <= point[axis] < box[axis] + box[axis + 2] for axis in (0, 1))


class Control:
    """`box` is from the window's corner."""

    def __init__(self, role, box, *children, **attributes):
        self.box = box
        self.attributes = {
            "AXRole": role,
            "AXChildren": children,
            **{f"AX{k}": v for k, v in attributes.items()},
        }


class Options:
    """Keeps what `setWidth_` and the like are given."""

    def __getattr__(self, name):
        return partial(setattr, self, name.removeprefix("set").rstrip("_"))


def later(function):
    """Answers through a completion handler, on another thread."""
    return lambda *given: threading.Thread(target=lambda: given[-1](function(*given[:-1]), None)).start()


class Mac:
    """Its capitalised methods are the system's calls, less their output arguments."""

    def __init__(self, display=1):
        (left, top, _, _), _ = DISPLAYS[display]
        self.corner, self.denied, self.hangs, self.has_saved = (left + 200, top + 150), set(), False, False
        self.tap, self.events, self.focus, self.point = None, queue.Queue(), None, (0, 0)
        self.own_windows, self.is_ours_active, self.unpooled, self.pools = {}, False, set(), threading.local()
        labels = [
            Control("AXStaticText", (12, top, 80, 20), Value=name)
            for name, top in (("Customer", 60), ("PIN", 90))
        ]
        self.menu = Control(
            "AXMenu", (12, 50, 0, 0), Control("AXMenuItem", (12, 50, 200, 40), Title="Archive")
        )
        self.controls = [
            Control("AXMenuButton", (12, 30, 50, 20), self.menu, Title="File"),
            *labels,
            Control("AXTextField", (100, 60, 240, 22), TitleUIElement=labels[0], Value=""),
            Control(
                "AXTextField",
                (100, 90, 240, 22),
                TitleUIElement=labels[1],
                Value="",
                Subrole="AXSecureTextField",
            ),
            Control("AXCheckBox", (12, 120, 90, 20), Title="Urgent", Value=0),
            Control("AXButton", (12, 150, 80, 24), Title="Ship", Enabled=False),
            Control("AXButton", (12, 180, 80, 24), Title="Save", Enabled=True),
        ]
        self.window = Control("AXWindow", (0, 0, 360, 220), *self.controls, Title="Parcels")
        self.app = Control(
            "AXApplication", None, Windows=[Control("AXWindow", (400, 0, 99, 99)), self.window]
        )

    def modules(self):
        """What stands for each of pyobjc's modules."""

        def new(**methods):
            return SimpleNamespace(alloc=lambda: SimpleNamespace(**methods))

        content = SimpleNamespace(
            displays=lambda: [SimpleNamespace(displayID=lambda n=n: n) for n in DISPLAYS]
        )
        capturing = SimpleNamespace(
            SCStreamConfiguration=new(init=Options),
            SCContentFilter=new(
                initWithDisplay_excludingWindows_=lambda display, windows: display.displayID()
            ),
            SCShareableContent=SimpleNamespace(
                getShareableContentWithCompletionHandler_=later(lambda: content)
            ),
            SCScreenshotManager=SimpleNamespace(
                captureImageWithFilter_configuration_completionHandler_=later(self.capture)
            ),
        )
        ours = SimpleNamespace(isActive=lambda: self.is_ours_active)
        return {
            **{name: module_like(name, self) for name in ("Quartz", "ApplicationServices")},
            "AppKit": SimpleNamespace(NSRunningApplication=SimpleNamespace(currentApplication=lambda: ours)),
            "ScreenCaptureKit": capturing,
            "objc": SimpleNamespace(autorelease_pool=self._pool),
        }

    @contextmanager
    def _pool(self):
        self.pools.depth = getattr(self.pools, "depth", 0) + 1
        try:
            yield
        finally:
            self.pools.depth -= 1

    def note_call(self, name):
        if not getattr(self.pools, "depth", 0):
            self.unpooled.add(name)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        pass

    def click(self, pixel, button="left"):
        (left, top, _, _), scale = DISPLAYS[1 if pixel[0] >= 0 else 2]
        point = (left + (pixel[0] - 2 * left) / scale, top + (pixel[1] - 2 * top) / scale)
        for motion in ("Down", "Up"):
            self._post(f"kCGEvent{button.title()}Mouse{motion}", point=point)
        self.point = point
        self.focus = next((each for each in self.controls if inside(point, self._placed(each))), None)
        title = self.focus and not self.hangs and self.focus.attributes.get("AXTitle")
        self.has_saved |= title == "Save"
        if title == "Urgent":
            self.focus.attributes["AXValue"] = 1
        if title == "File":
            self.menu.box = (12, 50, 200, 40)

    def type(self, text):
        for letter in text:
            self._post("kCGEventKeyDown", code=0, text=letter, flags=0)
        self.focus.attributes["AXValue"] += "•" * len(text) if "AXSubrole" in self.focus.attributes else text

    def press(self, key):
        code, text, held = KEYS[key]
        self._post(
            "kCGEventKeyDown", code=code, text=text, flags=constant(f"kCGEventFlagMask{held}") if held else 0
        )

    def move_the_window(self):
        self.corner = (self.corner[0] - 130, self.corner[1] + 70)

    def hang(self):
        self.hangs = True

    def disable_the_tap(self, why):
        self.events.put((constant(f"kCGEventTapDisabledBy{why}"), None))

    def _post(self, kind, **facts):
        if self.tap and self.tap.mask >> constant(kind) & 1:
            self.events.put((constant(kind), SimpleNamespace(**facts)))

    def _placed(self, control):
        x, y, width, height = control.box
        return self.corner[0] + x, self.corner[1] + y, width, height

    def CGGetActiveDisplayList(self, most):
        return 0, tuple(DISPLAYS), len(DISPLAYS)

    def CGDisplayBounds(self, display):
        return DISPLAYS[display][0][:2], DISPLAYS[display][0][2:]

    def CGDisplayCopyDisplayMode(self, display):
        return DISPLAYS[display]

    def CGDisplayModeGetPixelWidth(self, mode):
        return mode[0][2] * mode[1]

    def CGRectMake(self, *box):
        return box

    def CGWindowListCopyWindowInfo(self, options, relative_to):
        def info(number, layer, box, app):
            facts = {"Number": number, "Layer": layer, "OwnerName": app, "OwnerPID": PID, "Alpha": 1.0}
            facts["Bounds"] = dict(zip(("X", "Y", "Width", "Height"), box, strict=True))
            facts |= {} if "Screen Recording" in self.denied else {"Name": app}
            return {constant(f"kCGWindow{name}"): value for name, value in facts.items()}

        menu = [info(3, 101, self._placed(self.menu), "Parcels")] if self.menu.box[2] else []
        own = [
            info(9 + at, 8, box, name) | {constant("kCGWindowOwnerPID"): os.getpid()}
            for at, (name, box) in enumerate(self.own_windows.items())
        ]
        return [
            *own,
            *menu,
            info(1, 20, DISPLAYS[1][0], "Dock"),
            info(2, 0, self._placed(self.window), "Parcels"),
        ]

    def CGPreflightScreenCaptureAccess(self):
        return "Screen Recording" not in self.denied

    def capture(self, display, options):
        (corner_x, corner_y, _, _), _ = DISPLAYS[display]
        box = corner_x + options.SourceRect[0], corner_y + options.SourceRect[1], *options.SourceRect[2:]
        assert inside(box, DISPLAYS[display][0]), "A capture is of one display."
        image = Image.new("RGB", (options.Width, options.Height), "white")
        scale = options.Width / box[2]
        x, y, width, height = self._placed(self.controls[-1])
        left, top = (x - box[0]) * scale, (y - box[1]) * scale
        ImageDraw.Draw(image).rectangle(
            (left, top, left + width * scale - 1, top + height * scale - 1), "#ff00ff"
        )
        return image

    def CGImageGetWidth(self, image):
        return image.width

    def CGImageGetHeight(self, image):
        return image.height

    def CGImageGetBytesPerRow(self, image):
        return 4 * (image.width + 3)

    def CGImageGetDataProvider(self, image):
        return image

    def CGDataProviderCopyData(self, image):
        return image.crop((0, 0, image.width + 3, image.height)).tobytes("raw", "BGRX")

    def CGPreflightListenEventAccess(self):
        return "Input Monitoring" not in self.denied

    def CGEventTapCreate(self, place, order, options, mask, callback, context):
        assert options == constant("kCGEventTapOptionListenOnly"), "Any other tap holds input up."
        self.tap = SimpleNamespace(
            mask=mask, callback=callback, context=context, is_enabled=True, is_run=False
        )
        return self.tap

    def CGEventTapEnable(self, tap, is_enabled):
        tap.is_enabled = is_enabled

    def CFMachPortCreateRunLoopSource(self, allocator, tap, order):
        return tap

    def CFRunLoopGetCurrent(self):
        return self

    def CFRunLoopAddSource(self, loop, tap, mode):
        tap.is_run = True

    def CFRunLoopRunInMode(self, mode, seconds, returns_at_once):
        with suppress(queue.Empty):
            while self.tap.is_run:
                kind, event = self.events.get(timeout=seconds)
                if self.tap.is_enabled:
                    self.tap.is_enabled = event is not None
                    self.tap.callback(None, kind, event, self.tap.context)

    def CFMachPortInvalidate(self, tap):
        self.tap = None

    def CGEventCreate(self, source):
        return SimpleNamespace(point=self.point)

    def CGEventGetLocation(self, event):
        return event.point

    def CGEventGetFlags(self, event):
        return event.flags

    def CGEventGetIntegerValueField(self, event, field):
        return {constant("kCGKeyboardEventKeycode"): event.code}[field]

    def CGEventKeyboardGetUnicodeString(self, event, most):
        return len(event.text), event.text

    def AXIsProcessTrusted(self):
        return "Accessibility" not in self.denied

    def AXUIElementCreateSystemWide(self):
        return self

    def AXUIElementSetMessagingTimeout(self, element, seconds):
        return 0

    def AXUIElementCreateApplication(self, pid):
        return self.app if pid == PID else Control("AXApplication", None)

    def AXUIElementCopyAttributeValue(self, control, name):
        if self.hangs:
            return constant("kAXErrorCannotComplete"), None
        if name == "AXFocused":
            return 0, control is self.focus
        if control.box and name in ("AXPosition", "AXSize"):
            box = self._placed(control)
            return 0, ("kAXValueTypeCGPoint", box[:2]) if name == "AXPosition" else (
                "kAXValueTypeCGSize",
                box[2:],
            )
        return (
            (0, control.attributes[name])
            if name in control.attributes
            else (constant("kAXErrorNoValue"), None)
        )

    def AXValueGetValue(self, value, kind):
        return (True, value[1]) if kind == constant(value[0]) else (False, None)

    def CFHash(self, control):
        return id(control)
