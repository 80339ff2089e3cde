"""One back end for each operating system. The rest of the client uses only `interface`."""

import os
import sys

from core.messages import say
from desktop.platforms.interface import Platform, Unavailable

SYSTEM = sys.platform


def open_platform() -> Platform:
    """Return this system's back end, which the caller must close."""
    try:
        return _create_platform(SYSTEM)
    except ModuleNotFoundError as error:
        reason = say("{name} is missing.", name=error.name)
        raise Unavailable(reason, say("Install Stepmark with its `desktop` extra.")) from None


def _create_platform(system: str) -> Platform:
    if system == "darwin":
        from desktop.platforms.macos import MacOS

        return MacOS()
    if system != "linux":
        name = "Windows" if system == "win32" else system
        reason = say("Desktop apps are not supported on {system}.", system=name)
        raise Unavailable(reason, say("The extension works there."))
    # XWayland would accept a connection, but exposes only some of the windows and input.
    if os.environ.get("XDG_SESSION_TYPE") == "wayland" or os.environ.get("WAYLAND_DISPLAY"):
        raise Unavailable(
            say("Wayland lets no program see the input or the position of another's windows."),
            say("Sign in to an X11 session. The extension works in either."),
        )
    from desktop.platforms.linux import Linux

    return Linux()
