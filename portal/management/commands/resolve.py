from typing import Any

from django.core.management import BaseCommand, CommandParser

from portal import resolve_command


class Command(BaseCommand):
    help = "Find recorded targets. Reads JSON lines of {target, elements} and answers each with one line."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", nargs="?", default="-", help="default: standard input")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        resolve_command.run(file)
