import threading
from contextlib import ExitStack
from typing import Any

from django.core.management import CommandParser
from django.db import connection

from automation.runner.browser import find_chromium
from core.errors import Refusal
from infra import server
from infra.commands import DatabaseCommand
from operations.demo.app import serve_practice_app
from operations.demo.browser import Window, has_display, open_browser, unpack_extension
from operations.demo.seed import publish_sample, seed_team
from operations.demo.tour import run_tour
from teams.models import Membership
from teams.services.one_time_links import Purpose, create_link

DIRECTIONS = """
{opening}
  1. Open chrome://extensions, turn on Developer mode, and choose Load unpacked: {extension}
  2. Sign in with this one-time link: {link}

Then open “Add customer” and press “Guide me”. To record a task of your own, open Stepmark from the
puzzle-piece menu in the toolbar. Ctrl+C ends the demo."""


class Command(DatabaseCommand):
    help = (
        "Serve Stepmark with a practice app and a procedure for it, and open both in Chromium. "
        "With no display, record the practice task headless, publish it and run it."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
        parser.add_argument("--no-browser", action="store_true", help="only print what to do")

    def handle(self, *args: Any, port: int, no_browser: bool, **options: Any) -> None:
        chromium = None if no_browser else find_chromium()
        is_headless = not (no_browser or has_display())
        listener = server.listen("127.0.0.1", port)
        with ExitStack() as stack:
            server.serve(listener, lambda address: self._begin(stack, address, chromium, is_headless))

    def _begin(self, stack: ExitStack, address: str, chromium: str | None, is_headless: bool) -> None:
        """Start the demo. Waiting for a browser needs a thread: the server answers once this returns."""
        practice = stack.enter_context(serve_practice_app())
        member, extension = seed_team(practice), unpack_extension(address)
        link = address + create_link(Purpose.SIGN_IN, member.user)
        self._report(f"Stepmark is at {address}, and a practice app at {practice}")

        def print_directions(opening: str) -> None:
            self._report(DIRECTIONS.format(opening=opening, extension=extension, link=link))

        def fall_back_to_headless(window: Window | None = None) -> None:
            if cause := window.wait_for_failure() if window else "There is no display.":
                self._report(f"\n{cause}")
                self._tour(member, address, practice)
                print_directions("Stepmark is still serving. To try it yourself, in Chrome:")

        if is_headless:
            return threading.Thread(target=fall_back_to_headless, daemon=True).start()
        publish_sample(member, practice)
        if not chromium:
            return print_directions("In Chrome:")
        window = stack.enter_context(open_browser(chromium, extension, link))
        print_directions("Chromium is opening with the extension. If no window appears, use Chrome:")
        return threading.Thread(target=fall_back_to_headless, args=[window], daemon=True).start()

    def _tour(self, member: Membership, address: str, practice: str) -> None:
        try:
            run_tour(member, address, practice, self._report)
        except Refusal as refusal:
            self._report(f"The headless demo failed. {refusal}")
            publish_sample(member, practice)
        finally:
            connection.close()

    def _report(self, message: str) -> None:
        self.stdout.write(message)
        self.stdout.flush()
