"""Whether an action that a person did is the one that a step asks for."""

from core.screen.events import ENTRIES
from core.screen.geometry import contains, grown
from core.screen.targets import PADDING
from guidance.engine.observations import (
    Acted,
)
from guidance.engine.screen_observation import ScreenObservation
from guidance.engine.state import Attempt, State, StepSpec


def is_on_target(acted: Acted, spec: StepSpec, attempt: Attempt) -> bool:
    if not spec.has_target:
        return spec.kind == "action" and attempt.phase in ("ready", "checking")
    if attempt.choices:
        return acted.ref in [each.ref for each in attempt.choices]
    if attempt.area:
        return acted.point is not None and contains(grown(attempt.area, PADDING), acted.point)
    return acted.ref is not None and acted.ref == attempt.ref


def is_for(state: State, acted: Acted, observed: ScreenObservation) -> bool:
    spec = state.specs[observed.step]
    attempt = Attempt(phase="ready", ref=observed.ref, area=observed.area, choices=observed.choices)
    return observed.is_on_page and is_on_target(acted, spec, attempt) and performs(acted, spec)


def performs(acted: Acted, spec: StepSpec) -> bool:
    # A desktop app that exposes no roles, when recorded or now, reports a tick as a click.
    if acted.app and "check" in (acted.action, spec.action):
        return {acted.action, spec.action} <= {"click", "check"}
    if spec.action in ENTRIES:
        return acted.action in ENTRIES
    is_same_key = _normalise_key(acted.key) == _normalise_key(spec.key)
    return acted.action == spec.action and (spec.action != "key" or is_same_key)


def _normalise_key(key: str | None) -> str:
    """Normalise a shortcut, so that one recorded on a Mac works on Windows."""
    return (key or "").replace("Cmd+", "Ctrl+")
