import json
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from core.errors import Invalid
from core.protocol.resolving import Search
from infra.json_lines import format_line_error, parse_line, read_file_lines


class Command(BaseCommand):
    help = "Find recorded targets. Reads JSON lines of {target, elements} and answers each with one line."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", nargs="?", default="-", help="default: standard input")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        faults = []
        for number, line in read_file_lines(file):
            try:
                answer = parse_line(Search, line).answer().model_dump(mode="json")
            except Invalid as error:
                faults.append(format_line_error(number, error))
                answer = {"error": str(error), "field": error.field, "line": number}
            self.stdout.write(json.dumps(answer))
            self.stdout.flush()
        if faults:
            raise CommandError(faults[0] + (f" ({len(faults)} lines are malformed.)" if faults[1:] else ""))
