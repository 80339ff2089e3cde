"""What `stepmark resolve` does. It needs no Django."""

import json
import sys

from core.errors import Invalid
from core.protocol.resolving import Search
from infra.json_lines import format_line_error, parse_line, read_file_lines


def run(file: str) -> None:
    faults = []
    for number, line in read_file_lines(file):
        try:
            answer = parse_line(Search, line).answer().model_dump(mode="json")
        except Invalid as error:
            faults.append(format_line_error(number, error))
            answer = {"error": str(error), "field": error.field, "line": number}
        sys.stdout.write(f"{json.dumps(answer)}\n")
        sys.stdout.flush()
    if faults:
        raise Invalid(faults[0] + (f" ({len(faults)} lines are malformed.)" if faults[1:] else ""))
