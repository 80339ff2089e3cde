"""The options of `run` and `check`, and the server that their browser talks to."""

import threading
from argparse import _ActionsContainer
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.conf import settings
from filelock import FileLock, Timeout

from automation.runner.headless import Setup
from automation.runner.logins import read_login
from core.errors import Invalid
from infra import server
from infra.jobs.worker import worker_in_background

if TYPE_CHECKING:
    from playwright.sync_api import StorageState


def add_options(parser: _ActionsContainer) -> None:
    parser.add_argument(
        "--input",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        dest="inputs",
        help="An input's value. Repeat it for each input, and for each item of a list.",
    )
    parser.add_argument("--origin", metavar="URL", help="Use this origin instead of the site's own.")
    parser.add_argument("--yes", action="store_true", help="Approve the steps that change data.")
    parser.add_argument("--login", type=Path, metavar="FILE", help="A saved login. Default: STEPMARK_LOGIN.")
    parser.add_argument("--user", metavar="EMAIL", help="Run as this user. By default the procedure's owner.")
    parser.add_argument(
        "--timeout", type=float, default=15, metavar="SECONDS", help="The time limit for a step."
    )
    parser.add_argument("--json", action="store_true", dest="as_json", help="Print the result as JSON.")


def parse_inputs(options: dict[str, Any], lists: Collection[str] = ()) -> dict[str, str]:
    if invalid := next((each for each in options["inputs"] if "=" not in each), None):
        raise Invalid(f"Write it as {invalid}=VALUE.", field="--input")
    given = defaultdict[str, list[str]](list)
    for name, _, value in (each.partition("=") for each in options["inputs"]):
        given[name.strip()].append(value)
    return {name: "\n".join(values) if name in lists else values[-1] for name, values in given.items()}


def load_login(options: dict[str, Any]) -> "StorageState | None":
    path = options["login"] or settings.SAVED_LOGIN
    try:
        return read_login(Path(path).read_bytes()) if path else None
    except OSError as error:
        raise Invalid(f"Cannot read {error.filename}: {error.strerror}.", field="--login") from None


def build_setup(server: str, login: "StorageState | None", options: dict[str, Any]) -> Setup:
    origin, seconds = options["origin"], options["timeout"]
    return Setup(server, origin=origin, approves=options["yes"], login=login, step_seconds=seconds)


@contextmanager
def ensure_server() -> Iterator[str]:
    """Yield the address of the server that holds the data folder's lock, or else start a private one.

    The private one takes no lock, since that would keep the real one from starting.
    """
    server.require_build()
    if settings.EMBEDDED and _is_served():
        yield server.ADDRESS.read_text()
        return
    listener, private = server.listen("127.0.0.1", 0), server.web_server()
    thread = threading.Thread(target=server.run, args=[private, listener], daemon=True)
    with ExitStack() as stack:
        if settings.EMBEDDED:
            stack.enter_context(worker_in_background(exits_soon=True))
        thread.start()
        try:
            yield server.listener_url(listener)
        finally:
            private.should_exit = True
            thread.join()


def _is_served() -> bool:
    try:
        with FileLock(server.LOCK, timeout=0):
            return False
    except Timeout:
        return server.ADDRESS.exists()
