from typing import Any

from django.core.management import BaseCommand, CommandParser

from recorder import mine_command


class Command(BaseCommand):
    help = "Find the tasks in a file of events. Prints {segments: [{start, end, task}]}."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file", help="An events.ndjson, or a log as CSV, XLSX or XES. - is standard input."
        )

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        mine_command.run(file)
