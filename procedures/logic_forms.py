"""The form in which an editor puts a step's logic together from plain sentences."""

from collections.abc import Iterator, Sequence
from typing import Any, cast

from django import forms
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from core import limits
from core.language.text import shorten
from core.logic import DECISION, Logic
from procedures.logic_wording import TESTS
from procedures.models import Step
from procedures.services.logic_steps import values_for

NEW_INPUT = "+"
TITLES = {
    "decide": _("A decision"),
    "wait": _("A wait"),
    "repeat": _("A loop"),
    "read": _("Read a list"),
    "webhook": _("Send a webhook"),
    "end": _("End the run"),
}
# The fields of each kind. Those after the bar are asked only of a new step.
FIELDS = {
    "decide": "test value name other text is_one_page | until answer",
    "wait": "is_negated test value other text seconds reloads |",
    "repeat": "| source name until | bound is_one_page",
    "read": "name is_one_page |",
    "webhook": "text |",
    "end": "| instruction | is_failure",
}


class LogicForm(forms.Form):
    is_negated = forms.TypedChoiceField(
        label=pgettext_lazy("verb", "Wait"),
        choices=[(False, _("Until")), (True, _("For as long as"))],
        coerce=lambda each: each == "True",
    )
    test = forms.ChoiceField(label=_("What to look at"), choices=list(TESTS.items()))
    value = forms.ChoiceField(label=_("Which value"), required=False)
    name = forms.CharField(label=_("Call it"), max_length=100, required=False)
    other = forms.ChoiceField(label=_("Compared with"), required=False)
    text = forms.CharField(max_length=limits.TEXT_CHARS, required=False, label=_("Text"))
    source = forms.ChoiceField(label=_("For each"))
    until = forms.ChoiceField(label=_("Up to and including"), required=False)
    answer = forms.ChoiceField(
        label=_("Do those steps if the answer is"),
        choices=list(zip(DECISION, [_("Yes"), _("No")], strict=True)),
    )
    seconds = forms.IntegerField(
        label=_("Give up after this many seconds"), min_value=1, max_value=limits.WAIT_SECONDS
    )
    reloads = forms.BooleanField(label=_("Load the page again every few seconds"), required=False)
    bound = forms.IntegerField(
        label=_("At most this many"),
        min_value=1,
        max_value=limits.LOOP_ROWS,
        help_text=_("If the list is longer, the run stops before its first row."),
    )
    is_one_page = forms.BooleanField(label=_("Keep to the list’s first page"), required=False)
    instruction = forms.CharField(label=_("The result to state"), max_length=limits.INSTRUCTION_CHARS)
    is_failure = forms.BooleanField(label=_("This result is a failure"), required=False)

    def __init__(
        self, data: Any, kind: str, steps: Sequence[Step], at: int, step: Step | None = None
    ) -> None:
        """`at` is the index of the step, or the one at which a new step is to be added."""
        operands = [*(each.key for each in (step and step.bound.operands) or ()), "", ""]
        given = {
            "value": operands[0],
            "other": operands[1],
            "name": step and step.bound.sets and step.bound.sets.label,
        }
        super().__init__(data, initial=((step and step.parsed_logic) or Logic()).model_dump() | given)
        first, new, last = [*FIELDS[kind].split("|"), ""][:3]
        self.fields = {name: self.fields[name] for name in f"{first} {'' if step else new} {last}".split()}
        later = steps[at:]
        if kind == "decide" and later:
            self.initial["until"] = str(later[-1].key)
        values = [(key, each.label) for key, each in values_for(steps, at).items()]
        numbered = [
            (
                str(each.key),
                gettext("Step {number}: {words}").format(
                    number=each.position + 1, words=shorten(str(each), 70)
                ),
            )
            for each in later
        ]
        choices: dict[str, Any] = {
            "test": [each for each in TESTS.items() if kind == "decide" or each[0] != "given"],
            "value": [
                ("", gettext("The text below")),
                *values,
                *[(NEW_INPUT, gettext("A new input…"))] * (kind == "decide"),
            ],
            "other": [("", gettext("The text below")), *values],
            "source": list(_sources(later)),
            "until": [
                (
                    "",
                    gettext("The last step")
                    if kind == "repeat"
                    else gettext("None: I will record its steps later"),
                ),
                *numbered,
            ],
        }
        for name in choices.keys() & self.fields.keys():
            cast(forms.ChoiceField, self.fields[name]).choices = choices[name]
        if "until" in self.fields:
            self.fields["until"].label = (
                gettext("The last step to repeat") if kind == "repeat" else gettext("The branch’s last step")
            )
        if kind == "repeat" and not step:
            self.fields["name"].label = gettext("What to call a row, such as Ticket, or the list of items")
        if kind == "webhook":
            self.fields["text"].label = gettext("A name for the receiver to know it by")

    def settings(self) -> dict[str, Any]:
        """Return the keyword arguments for `logic_steps`."""
        given = dict(self.cleaned_data)
        if given.get("value") == NEW_INPUT:
            given["value"] = ""
        elif "value" in given:
            given.pop("name", None)
        if "until" in given:
            given["until"] = forms.UUIDField().to_python(given["until"])
        kind, key = given.pop("source", "").partition(" ")[::2]
        return given | (
            {"rows_of": forms.UUIDField().to_python(key)}
            if kind == "rows"
            else {"items_of": key}
            if key
            else {}
        )


def _sources(steps: Sequence[Step]) -> Iterator[tuple[str, str]]:
    seen = set[str]()
    for step in steps:
        record = step.bound.record
        if (step.possible_record and not step.bound.uses) or (record and record.slot.key not in seen):
            yield (
                f"rows {step.key}",
                gettext("Row of the list in step {number}: {words}").format(
                    number=step.position + 1, words=shorten(step.words, 60)
                ),
            )
        seen |= {each.key for each in step.bound.uses}
    slots = {
        each.key: each
        for step in steps
        for each in step.bound.uses
        if each.kind == "text" and not each.is_composed
    }
    yield from (
        (f"items {key}", gettext("Item of a list that is given for “{label}”").format(label=each.label))
        for key, each in slots.items()
    )
