from typing import Any

from django.core.management import BaseCommand, CommandParser

from composer import compose_command


class Command(BaseCommand):
    help = (
        "Render a template. Reads {outputs: [{label, key?, document, translations?}], context, language?} "
        "and prints {KEY: markdown}."
    )
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="A JSON file, or - for standard input.")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        compose_command.run(file)
