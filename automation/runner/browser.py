"""A headless Chromium with the extension, and with a saved login."""

import logging
import os
import re
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from core.errors import Conflict, Invalid, NotFound, Refusal
from core.messages import say, sentences

if TYPE_CHECKING:
    from playwright.sync_api import BrowserContext, Playwright, StorageState

logger = logging.getLogger(__name__)

# Branded Chrome ignores `--load-extension`.
NAMES = ("chromium", "chromium-browser", "/Applications/Chromium.app/Contents/MacOS/Chromium")
WINDOW = "--window-size=1280,860"
# Left alone, Chromium asks Google for updates and for who is signed in.
NO_GOOGLE = [
    "--component-updater=url-source=about:blank",
    "--gaia-url=https://chromium.invalid",
    "--host-resolver-rules=MAP *.invalid ~NOTFOUND",
]
# Chromium's toolbar is a web page of its own, which takes longer to start than all the rest.
_TOOLBAR = "WebUIOmniboxPopup WebUIOmniboxAimPopup WebUIOmniboxFullPopup InitialWebUI WebUIReloadButton"
# Only the last such flag counts, so it has to repeat what Playwright turns off.
_OFF_IN_PLAYWRIGHT = """AimEnabled AvoidCorsURLLoaderRestartOnRedirect AvoidUnnecessaryBeforeUnloadCheckSync
    DestroyProfileOnBrowserClose HttpsFirstBalancedModeAutoEnable HttpsUpgrades LensOverlay MediaRouter
    NetworkTimeServiceQuerying OptimizationHints PaintHolding PreconnectToSearch
    SuppressFullscreenFromUnfocusedView TcpPortRandomizationWin ThirdPartyStoragePartitioning"""
QUICK_START = f"--disable-features={','.join([*_TOOLBAR.split(), *_OFF_IN_PLAYWRIGHT.split()])}"
# Without these, loopback addresses and WebRTC would go round a proxy.
ONLY_BY_PROXY = ["--proxy-bypass-list=<-loopback>", "--webrtc-ip-handling-policy=disable_non_proxied_udp"]
NO_PLAYWRIGHT = say("This needs Playwright. Install Stepmark with its `runner` extra.")
NO_CHROMIUM = say("There is no Chromium. Install one, run `playwright install chromium`, or set CHROMIUM.")
SNAP_FAILS = say("Chromium is a snap, which does not start for this account.")
USE_ANOTHER = say("Run `playwright install chromium`, and set CHROMIUM to the program that it installs.")
SCRIPT_BYTES = 20_000


def find_chromium() -> str | None:
    if not (chosen := os.environ.get("CHROMIUM")):
        return next(filter(None, map(shutil.which, NAMES)), None)
    if found := shutil.which(chosen):
        return found
    raise NotFound(say("CHROMIUM is set to {path}, which is not a program.", path=chosen))


def is_snap(program: str | None) -> bool:
    """Whether this is Ubuntu's snap: a link to `snap`, or a script that starts it."""
    if program is None:
        return False
    with Path(program).open("rb") as file:
        start = file.read(SCRIPT_BYTES)
    return Path(program).resolve().name == "snap" or (start.startswith(b"#!") and b"/snap/bin/" in start)


def snap_folder() -> Path | None:
    """Return a folder that a snap Chromium can use, or None for any other Chromium.

    The snap has a temporary folder of its own, and can read no hidden folder and few outside the home folder.
    """
    if not is_snap(find_chromium()):
        return None
    try:
        (folder := Path.home() / "snap/chromium/common/stepmark").mkdir(0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise Conflict(sentences(SNAP_FAILS, str(error), USE_ANOTHER)) from None
    return folder


def temporary_folder() -> "tempfile.TemporaryDirectory[str]":
    """Return a temporary folder that Chromium can use."""
    snap, usual = snap_folder(), Path(tempfile.gettempdir())
    parent = snap if snap and not usual.is_relative_to(snap) else usual
    return tempfile.TemporaryDirectory(prefix="stepmark-", dir=parent, ignore_cleanup_errors=True)


def within_reach(path: Path, folder: Path) -> Path:
    """Return the path of a file or folder, or for a snap Chromium, of its copy in a `temporary_folder`."""
    if snap_folder() is None:
        return path
    copy = Path(tempfile.mkdtemp(dir=folder), path.name)
    (shutil.copytree if path.is_dir() else shutil.copyfile)(path, copy)
    return copy


def why_the_snap_fails(extension: Path) -> str | None:
    """Start a snap Chromium once, since it refuses some accounts and every system service."""
    try:
        if snap_folder():
            with headless_browser(extension):
                pass
    except Refusal as refusal:
        return refusal.message
    return None


def what_is_missing() -> str | None:
    try:
        with _playwright() as playwright:
            _executable(playwright)
    except Refusal as refusal:
        return refusal.message
    return None


@contextmanager
def headless_browser(
    extension: Path, login: "StorageState | None" = None, proxy: str | None = None
) -> Iterator["BrowserContext"]:
    """Open Chromium with a temporary profile. This thread cannot use Django's database meanwhile."""
    with (
        temporary_folder() as folder,
        _playwright() as playwright,
    ):
        from playwright.sync_api import Error

        extension = within_reach(extension, Path(folder))
        flags = [f"--load-extension={extension}", f"--disable-extensions-except={extension}", WINDOW]
        flags += [QUICK_START, *NO_GOOGLE, *([f"--proxy-server={proxy}", *ONLY_BY_PROXY] if proxy else [])]
        launch = partial(
            playwright.chromium.launch_persistent_context,
            Path(folder, "profile"),
            downloads_path=Path(folder, "downloads"),
            executable_path=_executable(playwright),
            args=flags,
            ignore_default_args=["--disable-extensions"],
            no_viewport=True,
        )
        try:
            context = _with_sandbox_if_possible(launch)
        except Error as error:
            if not is_snap(find_chromium()):
                raise
            said = re.findall(r"\[err\] (.+)", error.message)[-1:] or error.message.splitlines()[:1]
            raise Conflict(sentences(SNAP_FAILS, *said, USE_ANOTHER)) from None
        try:
            try:
                if login:
                    context.set_storage_state(login)
            except Error as error:
                reason = error.message.splitlines()[0]
                raise Invalid(sentences(say("The browser refuses it."), reason), field="login") from None
            yield context
        finally:
            with suppress(Error):  # It may have been killed.
                context.close()


def _with_sandbox_if_possible(launch: Callable[..., "BrowserContext"]) -> "BrowserContext":
    from playwright.sync_api import Error

    # Chromium refuses to run as root with its sandbox.
    may_have_one = sys.platform != "linux" or os.geteuid() != 0
    try:
        return launch(chromium_sandbox=may_have_one)
    except Error as error:
        if not may_have_one or "sandbox" not in error.message.partition("Call log")[0].lower():
            raise
    logger.warning("Chromium runs without its sandbox, for which this system lacks user namespaces.")
    return launch(chromium_sandbox=False)


def kill_browser(context: "BrowserContext") -> None:
    """Kill the browser without letting any page run again."""
    from playwright.sync_api import Error

    with suppress(Error, ProcessLookupError):
        assert context.browser
        session = context.browser.new_browser_cdp_session()
        for each in session.send("SystemInfo.getProcessInfo")["processInfo"]:
            if each["type"] == "browser":
                os.kill(each["id"], signal.SIGTERM if sys.platform == "win32" else signal.SIGKILL)


def _playwright() -> AbstractContextManager["Playwright"]:
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        raise Conflict(NO_PLAYWRIGHT) from None
    return sync_playwright()


def _executable(playwright: "Playwright") -> str:
    program = find_chromium() or playwright.chromium.executable_path
    if not Path(program).exists():
        raise NotFound(NO_CHROMIUM)
    return program
