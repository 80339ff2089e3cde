"""The text that a dialog, the browser's own or the page's, must have in this run."""

import re
from collections.abc import Mapping, Sequence

from core.language.text import matches_text, mentions, replace_words, shorten
from core.messages import say, sentences
from core.resolver.sameness import target_variants
from core.screen.effects import NativeDialog
from core.screen.elements import Element, Screen
from guidance.engine.step_plans import StepPlan
from guidance.engine.values import recorded_values


def expected_dialog(
    step: StepPlan, steps: Sequence[StepPlan], known: Mapping[str, str]
) -> NativeDialog | None:
    """Return the recorded question, with this run's values in the place of the recording's."""
    dialog = step.effects.dialog
    if dialog is None or dialog.kind == "alert":
        return None
    given = known.get(step.binding.enters.key) if step.binding.enters else step.value
    answer = given if dialog.kind == "prompt" else None
    return dialog.replace(message=_with_values(dialog.message, recorded_values(steps), known), answer=answer)


def untranslated_parts(
    step: StepPlan, steps: Sequence[StepPlan], known: Mapping[str, str], screen: Screen
) -> list[str] | None:
    """Return the run's values that the browser's dialog has to name, if the page is in another language."""
    if not ((dialog := expected_dialog(step, steps, known)) and step.is_translated(screen)):
        return None
    row = step.target.control.row if step.target and not step.binding.record else None
    return [each for each in (*known.values(), row) if each and mentions(dialog.message, each)]


def with_recorded_values(
    dialog: NativeDialog, steps: Sequence[StepPlan], known: Mapping[str, str]
) -> NativeDialog:
    """Return a run's question as it would have read in the recording."""
    return dialog.replace(message=_with_values(dialog.message, known, recorded_values(steps)))


def find_doubt(
    step: StepPlan, steps: Sequence[StepPlan], own: Element, known: Mapping[str, str], screen: Screen
) -> str | None:
    """Return why a button in the page's dialog must not be pressed, if the dialog's question has changed."""
    recorded = (
        (variant.control.attr("question") for variant in target_variants(step.target)) if step.target else ()
    )
    expected = [_with_values(each, recorded_values(steps), known) for each in recorded if each]
    # Of a question in another language, only the numbers can be compared.
    pattern = r"\d+" if step.is_translated(screen) else r"\w+"
    asked = own.attr("question")
    if varying := step.target and step.target.control.attr("question-pattern"):
        is_alike = matches_text(varying, asked) or step.is_translated(screen)
        return (
            None
            if is_alike
            else say(
                "This dialog asks “{question}”, unlike any in the recordings.", question=shorten(asked, 200)
            )
        )
    words = (re.findall(pattern, each.casefold()) for each in expected)
    if not expected or re.findall(pattern, asked.casefold()) in words:
        return None
    now = say("This dialog asks “{question}”.", question=shorten(asked, 200))
    then = say("In the recording it asked “{question}”.", question=shorten(expected[0], 200))
    return sentences(now if asked else say("This dialog has changed."), then)


def _with_values(message: str, before: Mapping[str, str], after: Mapping[str, str]) -> str:
    values = {old: after[key] for key, old in before.items() if old and after.get(key)}
    # The 1 in “Delete 1 item?” is a count, whatever else was 1.
    names = {old: new for old, new in values.items() if not re.fullmatch(r"\d", old) or f"#{old}" in message}
    return replace_words(message, names)
