import codecs
import io
import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from core.documents import read_json
from core.errors import Invalid
from core.protocol.resolving import Search


class Command(BaseCommand):
    help = "Find recorded targets. Reads JSON lines of {target, elements} and answers each with one line."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", nargs="?", default="-", help="Standard input, if there is none.")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        faults = []
        for number, line in enumerate(_lines(file), 1):
            if not line.strip():
                continue
            try:
                answer = _search(line).answer().model_dump(mode="json")
            except Invalid as error:
                faults.append(f"Line {number}: {str(error).removeprefix('line: ')}")
                answer = {"error": str(error), "field": error.field, "line": number}
            self.stdout.write(json.dumps(answer))
            self.stdout.flush()
        if faults:
            raise CommandError(faults[0] + (f" ({len(faults)} lines are malformed.)" if faults[1:] else ""))


def _lines(file: str) -> Iterator[str]:
    """Windows PowerShell saves UTF-16. A byte that cannot be decoded spoils its own line alone."""
    try:
        with io.BufferedReader(io.FileIO(sys.stdin.fileno() if file == "-" else file)) as stream:
            is_wide = stream.peek().startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            yield from io.TextIOWrapper(stream, "utf-16" if is_wide else "utf-8-sig", "surrogateescape")
    except OSError as error:
        raise CommandError(f"Cannot read {file}: {error.strerror}.") from None


def _search(line: str) -> Search:
    # Several times as fast as our own reader, which is left to mend a line or to say what is wrong with it.
    with suppress(ValueError):
        return Search.model_validate_json(line)
    try:
        line.encode()
    except UnicodeError:
        raise Invalid("This is not UTF-8. Save the file as UTF-8.", field="line") from None
    data = read_json(line.rstrip(), field="line")
    if not isinstance(data, dict):
        raise Invalid("Expected an object with a target and elements.", field="line")
    return Search.read(data)
