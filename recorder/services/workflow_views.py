"""A workflow as one person may see it: told from the recordings that are open to them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median
from uuid import UUID

from django.db.models import QuerySet, prefetch_related_objects

from core.screen.bindings import Binding, Slot, inputs_of
from recorder.mining.process_maps import ProcessMap, process_map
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


@dataclass
class WorkflowView:
    workflow: RefinedWorkflow
    sources: list[RawWorkflow]
    all_steps: list[ToldStep]
    """Variants too."""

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


def tell(workflows: Sequence[RefinedWorkflow], recordings: QuerySet[Recording]) -> list[WorkflowView]:
    return _tell([(each, None) for each in workflows], recordings)


def in_recordings(pairs: Sequence[tuple[RefinedWorkflow, Recording]]) -> list[WorkflowView]:
    """Each from that one recording."""
    recordings = Recording.objects.filter(pk__in={recording.pk for _, recording in pairs})
    return _tell([(workflow, recording.pk) for workflow, recording in pairs], recordings)


def _tell(
    wanted: Sequence[tuple[RefinedWorkflow, UUID | None]], recordings: QuerySet[Recording]
) -> list[WorkflowView]:
    """In the same few queries for any number of them."""
    workflows = {workflow.pk for workflow, _ in wanted}
    sources, events, steps = defaultdict(list), defaultdict(list), defaultdict(list)
    raws = RawWorkflow.objects.filter(workflow__in=workflows, recording__in=recordings)
    for raw in raws.defer("profile", "keys").order_by("-started_at"):
        for scope in (raw.recording_id, None):
            sources[raw.workflow_id, scope].append(raw)
    links = RefinedStep.events.through.objects.filter(
        refinedstep__workflow__in=workflows, recordedevent__recording__in=recordings
    ).order_by("recordedevent__occurred_at")
    for step_id, recording_id, pk in links.values_list(
        "refinedstep", "recordedevent__recording", "recordedevent"
    ):
        for scope in (recording_id, None):
            events[step_id, scope].append(pk)
    for step in RefinedStep.objects.filter(workflow__in=workflows).exclude(example=None):
        steps[step.workflow_id].append(step)

    chosen = {
        (step, scope): step.example_id if step.example_id in own else own[-1]
        for workflow, scope in wanted
        for step in steps[workflow.pk]
        if (own := events[step.pk, scope])
    }
    rows = RecordedEvent.objects.select_related("screenshot").in_bulk(chosen.values())
    prefetch_related_objects(
        [rows[pk] for (step, _), pk in chosen.items() if pk != step.example_id], "screen_before"
    )
    return [
        WorkflowView(
            workflow,
            sources[workflow.pk, scope],
            [
                _told(step, rows[chosen[step, scope]], list(map(str, events[step.pk, scope])))
                for step in steps[workflow.pk]
                if (step, scope) in chosen
            ],
        )
        for workflow, scope in wanted
    ]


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
