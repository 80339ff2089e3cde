"""Merging of a stored workflow's occurrences into its steps and wording."""

from dataclasses import dataclass
from uuid import UUID

from django.db import transaction

from core import limits
from core.language.text import shorten
from core.screen.bindings import Binding
from recorder.mining import effort, naming, wording
from recorder.mining.merging import MergedStep, merge
from recorder.mining.screen_index import ScreenIndex
from recorder.models import RecordedEvent, Recording, RefinedStep, RefinedWorkflow
from recorder.services import workflows
from recorder.services.descriptions import label_of, summary_of
from recorder.services.occurrences import load_events, load_with_screens, site_origins, to_actions


@dataclass(frozen=True)
class Merged:
    step: MergedStep[str]
    example: RecordedEvent
    seconds: float = 0


def merge_occurrences(workflow: RefinedWorkflow) -> list[Merged]:
    """Return the workflow's usual and optional steps, merged from its latest occurrences."""
    latest = workflow.sources.select_related("ends_on").order_by("-started_at", "-position")
    raws = list(latest[: limits.MERGED_OCCURRENCES])
    events, index = load_events(raws), ScreenIndex(site_of=site_origins(workflow.team_id))
    # An occurrence may have been deleted since the first query.
    raws = [raw for raw in raws if raw.pk in events]
    occurrences = [
        dict(zip(raw.path, to_actions(events[raw.pk], index, raw.ends_on), strict=True)) for raw in raws
    ]
    found, seconds = [], effort.seconds_by_step(occurrences)
    for step in merge(occurrences) if occurrences else []:
        raw = raws[step.occurrence]
        found.append(
            Merged(
                step, events[raw.pk][raw.path.index(step.original_step)], seconds.get(step.original_step, 0)
            )
        )
    return found


def merge_recording(recording: Recording) -> list[Merged]:
    """Return the steps of a whole recording, taken as one occurrence. A step's id is its event's."""
    rows = {str(row.pk): row for row in load_with_screens(recording.events.all()[: limits.RUN_STEPS])}
    occurrence = dict(zip(rows, to_actions(list(rows.values()), ScreenIndex()), strict=True))
    return [Merged(step, rows[step.step]) for step in (merge([occurrence]) if rows else [])]


def refresh_steps(workflow_id: UUID) -> None:
    """Merge and store the workflow's steps. Merging is slow, so it takes no lock and repeats if outdated."""
    rows = RefinedWorkflow.objects.filter(pk=workflow_id)
    while (workflow := rows.first()) and workflow.merged_revision != workflow.revision:
        merged = merge_occurrences(workflow)
        with transaction.atomic():
            workflows.lock(workflow.team_id)
            if rows.filter(revision=workflow.revision).update(merged_revision=workflow.revision) and merged:
                _store_steps(workflow, merged)
                name, description = naming.name_and_describe([each.step for each in merged])
                seconds = {each.step.step: each.seconds for each in merged}
                rows.update(automatable=effort.automatable_share([each.step for each in merged], seconds))
                rows.filter(worded_by_model=False).update(description=description)
                rows.filter(worded_by_model=False, named_by_editor=False).update(name=shorten(name, 120))


def step_sentence(row: RecordedEvent, binding: Binding) -> str:
    """Return the step's sentence, with placeholders if it has slots, since a summary has recorded values."""
    if binding.uses or binding.opens or binding.trims:
        return wording.instruction(row.event, row.screen_before.screen, binding)
    return summary_of(row)


def _without_choices(binding: Binding) -> Binding:
    """Clear the slots' choices, which come from recordings that not every viewer of the step may see."""
    data = binding.as_json()
    for part in (data.get("enters"), data.get("record", {}).get("slot"), data.get("opens", {}).get("slot")):
        if part:
            part["choices"] = []
    return Binding.read(data)


def _store_steps(workflow: RefinedWorkflow, merged: list[Merged]) -> None:
    by_id = {each.step.step: each for each in merged}
    steps = list(workflow.steps.all())
    for step in steps:
        found = by_id.get(str(step.pk))
        binding = _without_choices(found.step.binding) if found else Binding()
        is_unchanged = step.example_id is not None and step.binding == binding.as_json()
        step.role = found.step.role if found else "variant"
        step.seconds, step.needs_a_person = (
            (found.seconds, effort.needs_a_person(found.step)) if found else (0, "")
        )
        if not (is_unchanged and (found is None or found.example.pk == step.example_id)):
            step.example = found.example if found else step.events.latest("occurred_at")
            step.binding, step.screen = binding.as_json(), label_of(step.example.screen_before)
            step.action = step_sentence(step.example, binding)
    RefinedStep.objects.bulk_update(
        steps, ["role", "example", "binding", "screen", "action", "seconds", "needs_a_person"], batch_size=200
    )
