"""Workflows as one person may see them, built only from the recordings that are visible to them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median
from uuid import UUID

from django.db.models import QuerySet, prefetch_related_objects

from core.screen.bindings import Binding, Slot, inputs_by_step
from core.screen.elements import Screen
from recorder.mining import wording
from recorder.mining.process_maps import ProcessMap, process_map
from recorder.models import RawWorkflow, RecordedEvent, Recording, RefinedStep, RefinedWorkflow
from recorder.services.descriptions import label_of
from recorder.services.merging import step_sentence

SLOWEST_SHOWN = 5


@dataclass(frozen=True)
class StepView:
    id: str
    role: str
    binding: Binding
    screen: str
    action: str
    example: RecordedEvent
    events: list[str]
    seconds: float
    needs_a_person: str

    @property
    def words(self) -> str:
        return self.binding.filled(self.action, {})

    @property
    def activity(self) -> str:
        """Its sentence without any value, as the name of an activity in an event log."""
        event = self.example.event
        if self.binding.uses or event.type not in ("input", "select"):
            return self.words
        return wording.summary(event.replace(value=None), Screen(url=event.url, title=event.title))


@dataclass(frozen=True)
class Variant:
    """The occurrences that took the same steps, in whatever order."""

    sources: list[RawWorkflow]
    added: list[StepView]
    left_out: list[StepView]

    @property
    def typical_seconds(self) -> float:
        return median(each.seconds for each in self.sources)


@dataclass
class WorkflowView:
    workflow: RefinedWorkflow
    sources: list[RawWorkflow]
    all_steps: list[StepView]
    """The steps, including variants."""

    @property
    def steps(self) -> list[StepView]:
        """The usual and optional steps."""
        return [each for each in self.all_steps if each.role != "variant"]

    @property
    def inputs(self) -> list[Slot]:
        return [
            slot for slots in inputs_by_step(each.binding for each in self.steps).values() for slot in slots
        ]

    @property
    def variables(self) -> list[Slot]:
        read = {each.slot.key for step in self.steps for each in step.binding.reads}
        used = (each for step in self.steps for each in step.binding.uses)
        return list({each.key: each for each in used if each.key in read}.values())

    @cached_property
    def variants(self) -> list[Variant]:
        """The ways in which the task was done, with the commonest first."""
        groups = defaultdict(list)
        for source in self.sources:
            groups[frozenset(source.path)].append(source)
        variants = []
        for taken, sources in sorted(groups.items(), key=lambda each: -len(each[1])):
            added = [each for each in self.all_steps if each.id in taken and each.role != "usual"]
            left_out = [each for each in self.all_steps if each.id not in taken and each.role == "usual"]
            variants.append(Variant(sources, added, left_out))
        return variants

    @property
    def slowest(self) -> list[StepView]:
        return sorted((each for each in self.steps if each.seconds), key=lambda each: -each.seconds)[
            :SLOWEST_SHOWN
        ]

    @property
    def manual(self) -> list[StepView]:
        return [each for each in self.steps if each.needs_a_person]

    @property
    def map(self) -> ProcessMap:
        usual = {each.id for each in self.all_steps if each.role == "usual"}
        return process_map([each.id for each in self.all_steps], usual, [each.path for each in self.sources])


def build_views(workflows: Sequence[RefinedWorkflow], recordings: QuerySet[Recording]) -> list[WorkflowView]:
    return _build_views([(each, None) for each in workflows], recordings)


def views_by_recording(pairs: Sequence[tuple[RefinedWorkflow, Recording]]) -> list[WorkflowView]:
    """Return a view of each workflow, built only from the recording that it is paired with."""
    recordings = Recording.objects.filter(pk__in={recording.pk for _, recording in pairs})
    return _build_views([(workflow, recording.pk) for workflow, recording in pairs], recordings)


def _build_views(
    wanted: Sequence[tuple[RefinedWorkflow, UUID | None]], recordings: QuerySet[Recording]
) -> list[WorkflowView]:
    # The number of queries does not depend on the number of workflows.
    workflows = {workflow.pk for workflow, _ in wanted}
    sources, events, steps = defaultdict(list), defaultdict(list), defaultdict(list)
    raws = RawWorkflow.objects.filter(workflow__in=workflows, recording__in=recordings)
    for raw in raws.defer("profile", "keys").order_by("-started_at"):
        for scope in (raw.recording_id, None):
            sources[raw.workflow_id, scope].append(raw)
    links = RefinedStep.events.through.objects.filter(
        refinedstep__workflow__in=workflows, recordedevent__recording__in=recordings
    ).order_by("recordedevent__occurred_at")
    columns = links.values_list("refinedstep", "recordedevent__recording", "recordedevent")
    for step_id, recording_id, pk in columns:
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
    substitutes = [rows[pk] for (step, _), pk in chosen.items() if pk != step.example_id]
    prefetch_related_objects(substitutes, "screen_before")
    views = []
    for workflow, scope in wanted:
        shown = (step for step in steps[workflow.pk] if (step, scope) in chosen)
        step_views = [_step_view(each, rows[chosen[each, scope]], events[each.pk, scope]) for each in shown]
        views.append(WorkflowView(workflow, sources[workflow.pk, scope], step_views))
    return views


def _step_view(step: RefinedStep, example: RecordedEvent, events: list[UUID]) -> StepView:
    is_stored_example = example.pk == step.example_id
    return StepView(
        id=str(step.pk),
        role=step.role,
        binding=step.bound,
        screen=step.screen if is_stored_example else label_of(example.screen_before),
        action=step.action if is_stored_example else step_sentence(example, step.bound),
        example=example,
        events=list(map(str, events)),
        seconds=step.seconds,
        needs_a_person=step.needs_a_person,
    )
