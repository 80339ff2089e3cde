from typing import Any

from django.core.management import CommandParser

from config import server
from core.commands import DatabaseCommand


class Command(DatabaseCommand):
    help = "Run the whole server: portal, API, socket and, without Redis, the worker."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")

    def handle(self, *args: Any, **options: Any) -> None:
        server.serve(server.listen(options["host"], options["port"]), self.on_start)

    def on_start(self, address: str) -> None:
        self.stdout.write(server.greeting(address))
        self.stdout.flush()
