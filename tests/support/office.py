"""Someone at an X11 desktop with `stepmark desktop` open. They use its window too by real input."""

import os
import time
from contextlib import closing, suppress
from urllib.parse import urlsplit

import requests
from bs4 import BeautifulSoup
from PIL import Image, ImageChops

from core.screen.geometry import centre
from desktop.platforms import open_platform
from desktop.platforms.interface import Unavailable
from desktop.ui.overlay import CARD_WIDTH, RING
from desktop.ui.parts import ACCENT
from tests.support.person import PATIENCE
from tests.support.processes import Process, run, wait_for
from tests.support.server import COMMAND

# How long a hand rests on a control before it presses, and holds the button down. No assertion waits on it.
AIM_SECONDS, PRESS_SECONDS = 0.7, 0.1
SAVE = "#ff00ff"


def mask_of(image, colour, slack=0):
    bands = ImageChops.difference(image, Image.new("RGB", image.size, colour)).split()
    unlike = ImageChops.lighter(ImageChops.lighter(*bands[:2]), bands[2])
    return unlike.point(lambda level: 255 * (level <= slack))


def box_of(image, colour, slack=0):
    """Of all the pixels in this colour."""
    left, top, right, bottom = mask_of(image, colour, slack).getbbox() or (0, 0, 0, 0)
    return left, top, right - left, bottom - top


class Office:
    def __init__(self, api, folder, **environment):
        self.api, self.folder, self.platform = api, folder, open_platform()
        self.opened = folder / "opened.txt"
        (browser := folder / "browser").write_text(f'#!/bin/sh\necho "$1" > {self.opened}\n')
        browser.chmod(0o700)
        self.data = folder / "client"
        own = {"STEPMARK_DATA_DIR": str(self.data), "BROWSER": str(browser)}
        self.environment = os.environ | own | {"QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1"} | environment
        self.open()

    def open(self):
        command = [COMMAND, "desktop", "--server", self.api.url]
        self.client = Process(command, self.folder / "desktop.log", env=self.environment)
        self.client.wait_until(self.own_window)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        with closing(self.platform):
            if error[0]:
                self.snap("failure")
            self.client.stop()
        assert "Traceback" not in self.client.output, self.client.output

    def own_window(self):
        return self.window_of(self.client)

    def window_of(self, process):
        return next((each for each in self.platform.windows() if each.pid == process.child.pid), None)

    def elements(self, process=None):
        with suppress(Unavailable):
            return self.platform.scan(window) if (window := self.window_of(process or self.client)) else []
        return []

    def wait_for(self, condition):
        return wait_for(
            condition,
            2 * PATIENCE,
            explain=lambda: f"{self.words()} {self.client.output}",
            pause=lambda _: time.sleep(0.2),
        )

    def words(self):
        return "\n".join(each.name or "" for each in self.elements())

    def reads(self, *words):
        self.wait_for(lambda: (shown := self.words()) and all(each in shown for each in words))

    def control(self, name, process=None):
        """In the client's window, or another program's. Once it has come to rest."""

        def find():
            alike = (each for each in self.elements(process) if each.role and each.name == name)
            return next((each.rect_px for each in alike if not each.now.disabled), None)

        return self.wait_for(lambda: (box := find()) == find() and box)

    def click(self, box):
        x, y = map(round, centre(box))
        run(
            "xdotool",
            "mousemove",
            x,
            y,
            "sleep",
            AIM_SECONDS,
            "mousedown",
            1,
            "sleep",
            PRESS_SECONDS,
            "mouseup",
            1,
        )

    def type(self, text):
        run("xdotool", "sleep", AIM_SECONDS, "type", "--delay", 60, text)

    def press(self, name):
        self.click(self.control(name))

    def asks_the_portal(self, button):
        """The address that the client opens in the browser."""
        self.opened.unlink(missing_ok=True)
        self.press(button)
        return self.wait_for(lambda: self.opened.exists() and self.opened.read_text().strip())

    def connect(self):
        """Does the browser's part by HTTP."""
        page = urlsplit(self.asks_the_portal("Connect"))
        form = BeautifulSoup(self.api.submit(f"{page.path}?{page.query}").text, "html.parser").select_one(
            "main form"
        )
        requests.post(
            form["action"], {each["name"]: each["value"] for each in form("input")}
        ).raise_for_status()
        self.reads("Start recording")
        return self

    def record(self):
        self.press("Start recording")
        self.reads("Pause")

    def finish(self):
        """The recording's id."""
        self.press("Finish")
        return self.asks_the_portal("Open the recording").split("/")[-2]

    def choose(self, procedure):
        self.press("Refresh")
        self.press(procedure["title"])

    def picture(self):
        return self.platform.grab(self.platform.displays()[0].rect_px)

    def highlight(self, near):
        """The hole in the ring that is around this point, in a picture of the display."""
        drawn = mask_of(self.picture(), ACCENT)
        (x, y), pixels, ring = map(round, near), drawn.load(), RING - 1

        def reach(across, down):
            for at in range(600):
                line = [(x + across * each, y + down * each) for each in range(at, at + ring)]
                if all(0 <= a < drawn.width and 0 <= b < drawn.height and pixels[a, b] for a, b in line):
                    return at
            return None

        left, top, right, bottom = sides = [reach(*each) for each in ((-1, 0), (0, -1), (1, 0), (0, 1))]
        return all(sides) and (x - left + 1, y - top + 1, left + right - 1, top + bottom - 1)

    def rings(self):
        """The overlay's windows, but for its card."""
        return [each for each in self.platform.menus_of(self.own_window()) if each[2] != CARD_WIDTH]

    def is_shown(self, box, within=2):
        """Waits until the highlight is on this box, and gives the box back."""

        def fits():
            hole = self.highlight(centre(box))
            return hole and all(abs(one - other) <= within for one, other in zip(hole, box, strict=True))

        wait_for(
            fits,
            2 * PATIENCE,
            explain=lambda: f"{box}, {self.highlight(centre(box))}: {self.words()}",
            pause=lambda _: time.sleep(0.2),
        )
        return box

    def snap(self, name):
        """With SHOTS set to a folder, keeps a picture there to look at."""
        if folder := os.environ.get("SHOTS"):
            self.picture().save(f"{folder}/{name}.png")
