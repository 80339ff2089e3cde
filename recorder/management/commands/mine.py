import gc
import json
from typing import Any

from django.core.management import BaseCommand, CommandParser

from infra.json_lines import read_file_lines
from recorder.mining.event_logs import read_events, to_actions
from recorder.mining.segments import segment


class Command(BaseCommand):
    help = "Find the tasks in a file of events. Prints {segments: [{start, end, task}]}."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="An events.ndjson, which may be gzipped, or - for standard input.")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        # All events stay in memory to the end, so garbage collection would only scan them again and again.
        gc.disable()
        segments = segment(to_actions(read_events(read_file_lines(file))))
        self.stdout.write(json.dumps({"segments": [each._asdict() for each in segments]}))
