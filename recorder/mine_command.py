"""What `stepmark mine` does. It needs no Django."""

import gc
import json
import sys

from infra.json_lines import read_file_lines
from recorder.mining.event_logs import read_events, to_actions
from recorder.mining.segments import segment


def run(file: str) -> None:
    # All events stay in memory to the end, so garbage collection would only scan them again and again.
    gc.disable()
    segments = segment(to_actions(read_events(read_file_lines(file))))
    sys.stdout.write(json.dumps({"segments": [each._asdict() for each in segments]}) + "\n")
