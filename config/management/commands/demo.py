from contextlib import ExitStack
from typing import Any

from django.core.management import CommandParser

from config import server
from config.demo.app import practice_app
from config.demo.browser import open_browser, unpack_extension
from config.demo.seed import seed
from core.commands import DatabaseCommand
from core.teams.links import Purpose, new_link
from guidance.runner.browser import find_chromium

DIRECTIONS = """\
Stepmark is at {address}, and a practice app at {practice}

{opening}
  1. Open chrome://extensions, turn on Developer mode, and choose Load unpacked: {extension}
  2. Sign in with this one-time link: {link}

Then open “Add customer” and press “Guide me”. To record a task of your own, open Stepmark from the
puzzle-piece menu in the toolbar. Ctrl+C ends the demo."""


class Command(DatabaseCommand):
    help = "Serve Stepmark with a practice app and a procedure for it, and open both in Chromium."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
        parser.add_argument("--no-browser", action="store_true", help="only print what to do")

    def handle(self, *args: Any, port: int, no_browser: bool, **options: Any) -> None:
        chromium = None if no_browser else find_chromium()
        listener = server.listen("127.0.0.1", port)
        with ExitStack() as stack:
            server.serve(listener, lambda address: self.begin(stack, address, chromium))

    def begin(self, stack: ExitStack, address: str, chromium: str | None) -> None:
        practice = stack.enter_context(practice_app())
        link = address + new_link(Purpose.SIGN_IN, seed(practice).user)
        extension = unpack_extension(address)
        opening = "In Chrome:"
        if chromium:
            stack.enter_context(open_browser(chromium, extension, link))
            opening = "Chromium is opening with the extension. If no window appears, use Chrome:"
        self.stdout.write(
            DIRECTIONS.format(
                address=address, practice=practice, opening=opening, extension=extension, link=link
            )
        )
        self.stdout.flush()
