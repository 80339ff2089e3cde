"""What `stepmark mine` does. It needs no Django."""

import gc
import json
import sys
from pathlib import Path

from core.errors import Invalid
from core.screen.events import Event
from infra.json_lines import read_file_lines
from recorder.mining.event_logs import read_events, to_actions
from recorder.mining.segments import Segment, runs_of, segment


def run(file: str) -> None:
    # All events stay in memory to the end, so garbage collection would only scan them again and again.
    gc.disable()
    segments = segment(to_actions(_read(file)))
    sys.stdout.write(json.dumps({"segments": _pieces(segments)}) + "\n")


def _read(file: str) -> list[Event]:
    if not file.lower().removesuffix(".gz").endswith((".csv", ".tsv", ".xlsx", ".xes")):
        return read_events(read_file_lines(file))
    from recorder.ui_logs import columns, events, privacy, tables  # Their libraries are slow to import.

    try:
        table = tables.read_table(Path(file).read_bytes())
    except OSError as error:
        raise Invalid(f"Cannot read {file}: {error.strerror}.") from None
    mapping = columns.preview(table.header, [row for _, row in table.rows]).mapping
    found = [each.event for each in events.read_entries(table, mapping)]
    return privacy.with_records(found, privacy.find_records(found))


def _pieces(segments: list[Segment]) -> list[dict[str, int]]:
    """Return each unbroken stretch. One that takes up an interrupted task says where that began."""
    pieces = [
        {"start": run.start, "end": run.stop, "task": each.task}
        | ({"continues": each.places[0]} if at else {})
        for each in segments
        for at, run in enumerate(runs_of(each.places))
    ]
    return sorted(pieces, key=lambda each: each["start"])
