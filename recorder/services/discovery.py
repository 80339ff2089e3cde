"""A workflow as one person may see it: told from the recordings that are open to them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from django.db.models import QuerySet

from core.screen.bindings import Binding, Slot, inputs_of
from recorder.mining.maps import ProcessMap, process_map
from recorder.models import RawWorkflow, RecordedEvent, Recording, RefinedStep, RefinedWorkflow
from recorder.services.descriptions import label_of
from recorder.services.merging import words_for


@dataclass(frozen=True)
class ToldStep:
    id: str
    role: str
    binding: Binding
    screen: str
    action: str
    example: RecordedEvent
    events: list[str]

    @property
    def words(self) -> str:
        return self.binding.filled(self.action, {})


@dataclass(frozen=True)
class Variant:
    """The performances that took the same steps, in whatever order."""

    sources: list[RawWorkflow]
    added: list[ToldStep]
    left_out: list[ToldStep]

    @property
    def typical_seconds(self) -> float:
        return median(each.seconds for each in self.sources)


class Telling:
    def __init__(self, workflow: RefinedWorkflow, recordings: QuerySet[Recording]) -> None:
        self.workflow, self._recordings = workflow, recordings

    @cached_property
    def sources(self) -> list[RawWorkflow]:
        rows = self.workflow.sources.filter(recording__in=self._recordings)
        return list(rows.defer("profile", "keys").order_by("-started_at"))

    @cached_property
    def all_steps(self) -> list[ToldStep]:
        """Variants too."""
        links = RefinedStep.events.through.objects.filter(
            refinedstep__workflow=self.workflow, recordedevent__recording__in=self._recordings
        )
        events = defaultdict(list)
        for step_id, pk in links.order_by("recordedevent__occurred_at").values_list(
            "refinedstep", "recordedevent"
        ):
            events[step_id].append(pk)
        steps = [each for each in self.workflow.steps.exclude(example=None) if each.pk in events]
        chosen = {
            each: each.example_id if each.example_id in events[each.pk] else events[each.pk][-1]
            for each in steps
        }
        rows = RecordedEvent.objects.select_related("screenshot").in_bulk(chosen.values())
        return [_told(step, rows[pk], list(map(str, events[step.pk]))) for step, pk in chosen.items()]

    @property
    def steps(self) -> list[ToldStep]:
        """The usual and the optional ones."""
        return [each for each in self.all_steps if each.role != "variant"]

    @property
    def inputs(self) -> list[Slot]:
        return [slot for slots in inputs_of(each.binding for each in self.steps).values() for slot in slots]

    @property
    def variables(self) -> list[Slot]:
        read = {each.slot.key for step in self.steps for each in step.binding.reads}
        return list(
            {each.key: each for step in self.steps for each in step.binding.uses if each.key in read}.values()
        )

    @cached_property
    def variants(self) -> list[Variant]:
        """The commonest first."""
        groups = defaultdict(list)
        for source in self.sources:
            groups[frozenset(source.path)].append(source)
        return [
            Variant(
                sources,
                added=[each for each in self.all_steps if each.id in taken and each.role != "usual"],
                left_out=[each for each in self.all_steps if each.id not in taken and each.role == "usual"],
            )
            for taken, sources in sorted(groups.items(), key=lambda each: -len(each[1]))
        ]

    @property
    def map(self) -> ProcessMap:
        usual = {each.id for each in self.all_steps if each.role == "usual"}
        paths: Sequence[list[str]] = [each.path for each in self.sources]
        return process_map([each.id for each in self.all_steps], usual, paths)


def in_recording(workflow: RefinedWorkflow, recording: Recording) -> Telling:
    return Telling(workflow, Recording.objects.filter(pk=recording.pk))


def _told(step: RefinedStep, example: RecordedEvent, events: list[str]) -> ToldStep:
    is_its_own = example.pk == step.example_id
    return ToldStep(
        id=str(step.pk),
        role=step.role,
        binding=step.bound,
        screen=step.screen if is_its_own else label_of(example.screen_before),
        action=step.action if is_its_own else words_for(example, step.bound),
        example=example,
        events=events,
    )
