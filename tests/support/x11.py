"""A desktop of its own: Xvfb, a window manager and the session's buses. Its input is real."""

import os
import signal
import subprocess
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from tests.support.processes import ROOT, Process, on_path, require, run, wait_for

# Debian's toolkits are bound to its own Python.
PYTHON = "/usr/bin/python3"
TOOLKITS = {"gtk": ("gi", "python3-gi gir1.2-gtk-3.0"), "qt": ("PyQt6", "python3-pyqt6 qt6-qpa-plugins")}
LAUNCHER = Path("/usr/libexec/at-spi-bus-launcher")


@contextmanager
def xvfb(folder, size):
    """Its DISPLAY."""
    command = [on_path("Xvfb", "xvfb"), "-displayfd", "1", "-screen", "0", f"{size}x24", "-nolisten", "tcp"]
    # By default it starts afresh whenever its last client leaves, and turns away whoever is connecting then.
    with Process([*command, "-noreset"], folder / "xvfb.log") as server:
        yield (
            ":"
            + server.wait_until(lambda: [each for each in server.output.splitlines() if each.isdecimal()])[0]
        )


@contextmanager
def session(folder):
    """The variables by which a program finds it."""
    require(LAUNCHER.exists(), "AT-SPI is missing. On Debian: apt install at-spi2-core")
    with ExitStack() as stack:
        found_by = {"DISPLAY": stack.enter_context(xvfb(folder, "1600x1200")), "XDG_RUNTIME_DIR": str(folder)}
        found_by["DBUS_SESSION_BUS_ADDRESS"] = address = f"unix:path={folder}/bus"
        environment = os.environ | found_by | {"HOME": str(folder), "GSETTINGS_BACKEND": "memory"}

        def start(*command):
            return stack.enter_context(Process(command, folder / "session.log", env=environment))

        bus = start(on_path("dbus-daemon", "dbus"), "--session", "--nofork", f"--address={address}")
        bus.wait_until((folder / "bus").exists)
        start(LAUNCHER, "--launch-immediately").wait_until(lambda: any(folder.glob("at-spi/bus*")))
        start(on_path("openbox", "openbox"))
        asking = [on_path("xdotool", "xdotool"), "get_num_desktops"]
        wait_for(lambda: subprocess.run(asking, env=environment, capture_output=True).returncode == 0)
        yield found_by


def place(window, x, y, *size):
    run("xdotool", "windowmove", window, x, y, *(("windowsize", window, *size) if size else ()))


@contextmanager
def scaled(scale):
    """As a desktop's settings announce it."""
    from Xlib import Xatom, display

    with closing(display.Display()) as server:
        root = server.screen().root
        root.change_property(Xatom.RESOURCE_MANAGER, Xatom.STRING, 8, f"Xft.dpi:\t{96 * scale}\n".encode())
        server.sync()
        yield
        root.delete_property(Xatom.RESOURCE_MANAGER)
        server.sync()


class Workplace:
    """Someone in front of the form of tests/desktop/apps, in the session that the environment names."""

    def __init__(self, toolkit, scale, folder, is_announced=False, **more):
        module, packages = TOOLKITS[toolkit]
        is_there = Path(PYTHON).exists() and not subprocess.run([PYTHON, "-c", f"import {module}"]).returncode
        require(is_there, f"{module} is missing. On Debian: apt install {packages}")
        scaled = {
            "GDK_SCALE": str(scale),
            "QT_SCALE_FACTOR": str(scale),
            "GDK_DPI_SCALE": str(1 / scale) if is_announced else "1",
            "QT_FONT_DPI": "96",
            "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
        }
        script = ROOT / f"tests/desktop/apps/parcels_{toolkit}.py"
        self.app = Process([PYTHON, script], folder / f"{toolkit}.log", env=os.environ | scaled | more)
        which = ["--all", "--onlyvisible", "--pid", self.app.child.pid, "--name", "^Parcels$"]
        self.window = run("xdotool", "search", "--sync", *which, timeout=60)
        run("xdotool", "windowactivate", "--sync", self.window, timeout=60)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.app.kill()

    @property
    def has_saved(self):
        return "saved" in self.app.output

    def click(self, point, button="left"):
        run("xdotool", "mousemove", *map(round, point), "click", {"left": 1, "right": 3}[button])

    def type(self, text):
        run("xdotool", "type", text)

    def press(self, key):
        names = {"Enter": "Return", "Ctrl+S": "ctrl+s"}
        run("xdotool", "key", names.get(key, key))

    def move_the_window(self):
        run("xdotool", "windowmove", "--relative", self.window, -130, 70, "windowsize", self.window, 830, 700)

    def place(self, *box):
        place(self.window, *box)

    def hang(self):
        self.app.child.send_signal(signal.SIGSTOP)
