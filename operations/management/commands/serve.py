from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from infra import server
from infra.commands import DatabaseCommand
from teams.services.one_time_links import create_setup_link


class Command(DatabaseCommand):
    help = "Run the whole server: portal, API, socket and, without Redis, the worker."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")

    def handle(self, *args: Any, **options: Any) -> None:
        server.serve(server.listen(options["host"], options["port"]), self.on_start)

    def on_start(self, address: str) -> None:
        lines = [f"Stepmark is at {address}", f"Its data is in {settings.DATA_DIR}"]
        if path := create_setup_link():
            lines.append(f"Create the owner with this one-time link: {address}{path}")
        self.stdout.write("\n".join(lines))
        self.stdout.flush()
