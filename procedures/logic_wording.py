"""The sentences that say what a step with logic does."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from core.logic import Logic
from core.messages import say
from procedures.models import Step

# The plain sentences that an editor chooses from.
TESTS = {
    "row": _("A list has a row for…"),
    "empty": _("A list is empty"),
    "control": _("A control is on the page"),
    "text": _("The page says…"),
    "equals": _("A value is the same as…"),
    "exceeds": _("A number or date is more than…"),
    "given": _("An input is given, and is not “no”"),
}


class _Wordings(NamedTuple):
    question: str
    wait_until: str
    wait_while: str


def sentence_for(step: Step) -> str:
    logic, binding = step.parsed_logic or Logic(), step.bound
    name = binding.sets.label if binding.sets else ""
    match step.kind:
        case Step.Kind.REPEAT if binding.operands:
            return say("Repeat for each item of “{label}”.", label=binding.operands[0].label)
        case Step.Kind.REPEAT:
            return say("Repeat for each “{name}” in the list.", name=name)
        case Step.Kind.READ:
            return say("Stepmark reads the list as “{name}”.", name=name)
        case Step.Kind.WEBHOOK:
            return say("Stepmark sends this run’s data to the team’s webhooks.")
        case Step.Kind.WAIT:
            wordings = _wordings(step, logic)
            return wordings.wait_while if logic.is_negated else wordings.wait_until
        case Step.Kind.DECIDE:
            return _wordings(step, logic).question
    return say("The run ends here.")


def _wordings(step: Step, logic: Logic) -> _Wordings:
    operands = step.bound.operands or []
    name = operands[0].label if operands else ""
    others = operands[1:] if logic.test in ("equals", "exceeds") else operands
    what = others[0].placeholder if others else say("“{text}”", text=logic.text)
    match logic.test:
        case "row":
            return _Wordings(
                say("Does the list have a row for {what}?", what=what),
                say("Wait until the list has a row for {what}.", what=what),
                say("Wait while the list has a row for {what}.", what=what),
            )
        case "text":
            return _Wordings(
                say("Does the page say {what}?", what=what),
                say("Wait until the page says {what}.", what=what),
                say("Wait while the page says {what}.", what=what),
            )
        case "empty":
            return _Wordings(
                say("Is the list empty?"),
                say("Wait until the list is empty."),
                say("Wait while the list is empty."),
            )
        case "control" if label := step.parsed_target and step.parsed_target.label:
            return _Wordings(
                say("Is “{label}” on the page?", label=label),
                say("Wait until “{label}” is on the page.", label=label),
                say("Wait while “{label}” is on the page.", label=label),
            )
        case "control":
            return _Wordings(
                say("Is the control on the page?"),
                say("Wait until the control is on the page."),
                say("Wait while the control is on the page."),
            )
        case "given" if operands[0].type == "yes_no":
            return _Wordings(
                say("Is “{name}” yes?", name=name),
                say("Wait until “{name}” is yes.", name=name),
                say("Wait while “{name}” is yes.", name=name),
            )
        case "given":
            return _Wordings(
                say("Is “{name}” given?", name=name),
                say("Wait until “{name}” is given.", name=name),
                say("Wait while “{name}” is given.", name=name),
            )
        case "equals":
            return _Wordings(
                say("Is “{name}” the same as {what}?", name=name, what=what),
                say("Wait until “{name}” is the same as {what}.", name=name, what=what),
                say("Wait while “{name}” is the same as {what}.", name=name, what=what),
            )
    return _Wordings(
        say("Is “{name}” more than {what}?", name=name, what=what),
        say("Wait until “{name}” is more than {what}.", name=name, what=what),
        say("Wait while “{name}” is more than {what}.", name=name, what=what),
    )
