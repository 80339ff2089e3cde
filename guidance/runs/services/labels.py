"""Teaches steps their controls' labels in another language, from a run that verified them there."""

from collections.abc import Iterator

from core import limits
from core.language.text import mentions
from core.resolver.sameness import is_same_label
from core.resolver.translation import is_translated, language_key
from core.screen.elements import Element, Screen
from core.screen.targets import Target
from guidance.engine.observations import Acted, Performed, read_observation
from guidance.engine.screen_observation import ScreenObservation
from guidance.runs.models import Execution
from procedures.models import Step


def store_translated_labels(execution: Execution) -> None:
    """Store the labels, in the draft as well. One that may be a record's data is left out."""
    state, last = execution.state, execution.baseline.screen if execution.baseline else Screen()
    if not any(each.parsed_target and is_translated(each.parsed_target, last) for each in execution.steps):
        return
    for at, control, screen in _used_controls(execution):
        step, target = execution.steps[at], execution.steps[at].parsed_target
        if not (target and target.label and control.label and is_translated(target, screen)):
            continue
        is_data = step.bound.record or any(mentions(control.label, each) for each in state.known.values())
        if is_data or state.outcomes[at] != "verified" or is_same_label(target, Target(dom=control)):
            continue
        rows = Step.objects.filter(version__procedure=step.version.procedure_id, key=step.key)
        for own in rows.filter(version__procedure__is_redacted=False):
            labels = own.labels | {language_key(target, screen): control.label}
            if own.target == step.target and labels != own.labels and len(labels) <= limits.STEP_LANGUAGES:
                rows.filter(pk=own.pk).update(labels=labels)


def _used_controls(execution: Execution) -> Iterator[tuple[int, Element, Screen]]:
    """Yield the controls that the page's markup identified, as they were just before they were used."""
    found = None
    for entry in execution.log.select_related("screen"):
        match observation := read_observation(entry.observation):
            case ScreenObservation(way="exact", ref=ref, step=step) if entry.screen:
                control = entry.screen.screen.element_with(ref)
                found = control and (step, control, entry.screen.screen)
            case ScreenObservation():
                found = None
            case Acted() | Performed() if found and found[0] == entry.step:
                if isinstance(observation, Performed) or observation.ref == found[1].ref:
                    yield found
