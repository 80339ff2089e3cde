"""The browser's own dialog that a step opens, as it has to read in this run."""

import re
from collections.abc import Mapping, Sequence

from core.screen.effects import NativeDialog
from core.screen.elements import Screen
from core.screen.text import replace_words
from guidance.engine.plans import StepPlan


def expected_dialog(
    step: StepPlan, steps: Sequence[StepPlan], known: Mapping[str, str]
) -> NativeDialog | None:
    """Return the recorded question, with this run's values in the place of the recording's."""
    dialog = step.effects.dialog
    if dialog is None or dialog.kind == "alert":
        return None
    return _with_values(dialog, _recorded_values(steps), known)


def as_recorded(dialog: NativeDialog, steps: Sequence[StepPlan], known: Mapping[str, str]) -> NativeDialog:
    """Return a run's question as it would have read in the recording."""
    return _with_values(dialog, known, _recorded_values(steps))


def _with_values(dialog: NativeDialog, before: Mapping[str, str], after: Mapping[str, str]) -> NativeDialog:
    values = {old: after[key] for key, old in before.items() if old and after.get(key)}
    # The 1 in “Delete 1 item?” is a count, whatever else was 1.
    names = {
        old: new for old, new in values.items() if not re.fullmatch(r"\d", old) or _is_marked(old, dialog)
    }
    return dialog.but(message=replace_words(dialog.message, names))


def _is_marked(digit: str, dialog: NativeDialog) -> bool:
    return f"#{digit}" in dialog.message


def _recorded_values(steps: Sequence[StepPlan]) -> dict[str, str]:
    found = {}
    for step in steps:
        binding = step.binding
        if binding.page:
            found[binding.page.slot.key] = binding.page.value_on(Screen(url=step.url))
        if slot := binding.enters or (binding.record and binding.record.slot):
            found[slot.key] = step.example
    return found
