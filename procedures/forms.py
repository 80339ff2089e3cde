from collections.abc import Callable
from typing import Any

from django import forms
from django.db.models import QuerySet

from core import limits
from core.errors import Invalid
from core.screen.conditions import STATE_WORDS, Condition, read_conditions
from core.screen.pages import PAGE_NAMES
from procedures.models import WRITTEN_KINDS, Answer, Procedure


class DetailsForm(forms.Form):
    title = forms.CharField(max_length=200)
    description = forms.CharField(required=False, max_length=2000, widget=forms.Textarea(attrs={"rows": 2}))
    phrases = forms.CharField(required=False, max_length=2000)


class LinesField(forms.CharField):
    def clean(self, value: Any) -> list[str]:
        return str(super().clean(value)).splitlines()


class ProcedureChoiceForm(forms.Form):
    def __init__(self, data: Any, procedures: QuerySet[Procedure], **options: Any) -> None:
        super().__init__(data, **options)
        for field in self.fields.values():
            if isinstance(field, forms.ModelChoiceField):
                field.queryset = procedures


class NewStepForm(ProcedureChoiceForm):
    kind = forms.ChoiceField(label="What is it?", choices=WRITTEN_KINDS)
    instruction = forms.CharField(
        label="What it says",
        required=False,
        max_length=limits.INSTRUCTION_CHARS,
        widget=forms.Textarea(attrs={"rows": 2}),
    )
    options = LinesField(
        label="Answers",
        required=False,
        widget=forms.Textarea(attrs={"rows": 2}),
        help_text="One a line. Each later step can then be tied to one of them.",
    )
    included = forms.ModelChoiceField(
        Procedure.objects.none(),
        label="Procedure",
        required=False,
        help_text="Runs use its latest published version.",
    )


class StepForm(forms.Form):
    instruction = forms.CharField(max_length=limits.INSTRUCTION_CHARS)
    example = forms.CharField(required=False, max_length=limits.VALUE_CHARS)
    is_optional = forms.BooleanField(required=False)
    options = LinesField(required=False)
    only_if = forms.CharField(required=False)

    def clean_only_if(self) -> Answer:
        question, _, answer = self.cleaned_data["only_if"].partition(" ")
        return Answer.read({"question": question or None, "answer": answer})


def _named(text: str) -> dict[str, Any]:
    return {"a11y": {"name": text}}


class ConditionForm(forms.Form):
    """One condition, as a phrase to pick and the words that complete it."""

    WITH_TEXT: dict[str, tuple[str, Callable[[str], dict[str, Any]]]] = {
        "text_shown": ("The page says…", lambda text: {"pattern": text}),
        "url_pattern": ("The address is…", lambda text: {"pattern": text}),
        "element_present": ("There is a control named…", lambda text: {"target": _named(text)}),
        "element_absent": ("There is no control named…", lambda text: {"target": _named(text)}),
        "element_value": ("This step’s field is set to…", lambda text: {"equals": text}),
    }
    COMPLETE: dict[str, tuple[str, dict[str, Any]]] = {
        "changed": ("The page has changed", {"kind": "page_changed"}),
        "filled": ("This step’s field is filled in", {"kind": "element_value"}),
        "gone": ("This step’s control has gone", {"kind": "element_absent"}),
        **{
            word: (
                f"This step’s control is {word}",
                {"kind": "element_state", "state": state, "expected": bool(on)},
            )
            for state, words in STATE_WORDS.items()
            for on, word in enumerate(words)
        },
        **{
            name: (f"The page is {words}", {"kind": "page_type", "page_type": name})
            for name, words in PAGE_NAMES.items()
        },
    }

    when = forms.ChoiceField(
        choices=[("success_conditions", "Done when"), ("preconditions", "Starts when")],
        widget=forms.Select({"aria-label": "When to check"}),
    )
    phrase = forms.ChoiceField(
        choices=[(key, entry[0]) for key, entry in (WITH_TEXT | COMPLETE).items()],
        widget=forms.Select({"aria-label": "What to check"}),
    )
    text = forms.CharField(
        required=False,
        max_length=limits.TEXT_CHARS,
        widget=forms.TextInput({"aria-label": "Text of the check", "placeholder": "Text, if it ends in …"}),
    )

    def condition(self) -> Condition:
        phrase, text = self.cleaned_data["phrase"], self.cleaned_data["text"]
        if phrase in self.COMPLETE:
            data = self.COMPLETE[phrase][1]
        elif not text:
            raise Invalid("Complete the check with some text.", field="text")
        elif phrase == "url_pattern" and not text.startswith("/"):
            raise Invalid("Give the address from its first slash, as in /tickets/{id}/.", field="text")
        else:
            data = {"kind": phrase, **self.WITH_TEXT[phrase][1](text)}
        if phrase == "changed" and self.cleaned_data["when"] == "preconditions":
            raise Invalid("A change can only be checked after the step.", field="phrase")
        return read_conditions([data])[0]
