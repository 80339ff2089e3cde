"""The sentences that say what a step with logic does."""

from core.logic import Logic
from core.resolver import target_name
from procedures.models import Step

# The plain sentences that an editor chooses from.
TESTS = {
    "row": "A list has a row for…",
    "empty": "A list is empty",
    "control": "A control is on the page",
    "text": "The page says…",
    "equals": "A value is the same as…",
    "exceeds": "A number or date is more than…",
    "given": "An input is given, and is not “no”",
}


def sentence_for(step: Step) -> str:
    logic, binding = step.parsed_logic or Logic(), step.bound
    name = binding.sets.label if binding.sets else ""
    match step.kind:
        case Step.Kind.REPEAT if binding.operands:
            return f"Repeat for each item of “{binding.operands[0].label}”."
        case Step.Kind.REPEAT:
            return f"Repeat for each “{name}” in the list."
        case Step.Kind.READ:
            return f"Stepmark reads the list as “{name}”."
        case Step.Kind.WEBHOOK:
            return "Stepmark sends this run’s data to the team’s webhooks."
        case Step.Kind.WAIT:
            return f"Wait {'while' if logic.is_negated else 'until'} {_clauses(step, logic)[1]}."
        case Step.Kind.DECIDE:
            return f"{_clauses(step, logic)[0]}?"
    return "The run ends here."


def _clauses(step: Step, logic: Logic) -> tuple[str, str]:
    """Return the step's test as a question and as a statement."""
    operands = step.bound.operands or []
    first = f"“{operands[0].label}”" if operands else ""
    others = operands[1:] if logic.test in ("equals", "exceeds") else operands
    what = others[0].placeholder if others else f"“{logic.text}”"
    match logic.test:
        case "row":
            return f"Does the list have a row for {what}", f"the list has a row for {what}"
        case "text":
            return f"Does the page say {what}", f"the page says {what}"
        case "empty":
            subject, rest = "the list", "empty"
        case "control":
            subject, rest = target_name(step.parsed_target), "on the page"
        case "given":
            subject, rest = first, "yes" if operands[0].type == "yes_no" else "given"
        case _:
            subject, rest = first, f"{'the same as' if logic.test == 'equals' else 'more than'} {what}"
    return f"Is {subject} {rest}", f"{subject} is {rest}"
