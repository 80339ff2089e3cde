"""What `run` and `check` share: the server that their browser talks to, and their options."""

import threading
from argparse import _ActionsContainer
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.conf import settings
from filelock import FileLock, Timeout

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
        help="Give it once for each input.",
    )
    parser.add_argument("--origin", metavar="URL", help="Work there in place of the procedure's site.")
    parser.add_argument(
        "--yes", action="store_true", help="Approve the steps that submit, send, pay or delete."
    )
    parser.add_argument(
        "--login", type=Path, metavar="FILE", help="A saved login. By default STEPMARK_LOGIN."
    )
    parser.add_argument("--user", metavar="EMAIL", help="In whose name. By default the procedure's owner.")
    parser.add_argument("--timeout", type=float, default=15, metavar="SECONDS", help="For one step.")
    parser.add_argument("--json", action="store_true", dest="as_json", help="Print the result as JSON.")


def inputs_in(options: dict[str, Any]) -> dict[str, str]:
    if odd := next((each for each in options["inputs"] if "=" not in each), None):
        raise Invalid(f"Write it as {odd}=VALUE.", field="--input")
    pairs = (each.partition("=") for each in options["inputs"])
    return {name.strip(): value for name, _, value in pairs}


def login_in(options: dict[str, Any]) -> "StorageState | None":
    path = options["login"] or settings.SAVED_LOGIN
    try:
        return read_login(Path(path).read_bytes()) if path else None
    except OSError as error:
        raise Invalid(f"Cannot read {error.filename}: {error.strerror}.", field="--login") from None


@contextmanager
def a_server() -> Iterator[str]:
    """The address of the one that holds the data folder's lock, or of a private one.

    That takes no lock, since it would keep the real one from starting.
    """
    server.require_build()
    if settings.EMBEDDED and _is_served():
        yield server.ADDRESS.read_text()
        return
    listener, private = server.listen("127.0.0.1", 0), server.web_server()
    thread = threading.Thread(target=server.run, args=[private, listener], daemon=True)
    with ExitStack() as stack:
        if settings.EMBEDDED:
            stack.enter_context(worker_in_background(is_brief=True))
        thread.start()
        try:
            yield server.address_of(listener)
        finally:
            private.should_exit = True
            thread.join()


def _is_served() -> bool:
    try:
        with FileLock(server.LOCK, timeout=0):
            return False
    except Timeout:
        return server.ADDRESS.exists()
