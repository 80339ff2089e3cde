"""A recording from start to end, as its tasks and what lies between them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from recorder.mining.segments import runs_of
from recorder.models import RawWorkflow, RecordedEvent, Recording
from recorder.services.descriptions import summary_of
from teams.models import Membership


@dataclass
class Stretch:
    places: range
    raw: RawWorkflow | None = None
    follows_a_task: bool = False
    events: list[tuple[RecordedEvent, str]] = field(default_factory=list)

    @property
    def is_resumed(self) -> bool:
        return self.raw is not None and self.places.start != self.raw.position


def list_stretches(member: Membership, recording: Recording) -> list[Stretch]:
    """Return the recording's stretches without their events, which may be too many for one page."""
    raws = recording.raw_workflows.visible_to(member).select_related("workflow").defer("profile", "path")
    pieces = [
        Stretch(run, raw, follows_a_task=at > 0) for at, raw in enumerate(raws) for run in runs_of(raw.places)
    ]
    stretches, end = [], 0
    for piece in sorted(pieces, key=lambda each: each.places.start):
        stretches += [Stretch(range(end, piece.places.start)), piece]
        end = piece.places.stop
    return [each for each in [*stretches, Stretch(range(end, recording.events.count()))] if each.places]


def load_events(recording: Recording, stretches: Sequence[Stretch]) -> None:
    """Fill in the events of consecutive stretches."""
    if not stretches:
        return
    start, stop = stretches[0].places.start, stretches[-1].places.stop
    rows = dict(enumerate(recording.events.select_related("screenshot")[start:stop], start))
    for stretch in stretches:
        stretch.events = [(rows[at], rows[at].summary or summary_of(rows[at])) for at in stretch.places]
