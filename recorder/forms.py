"""The form in which a person says what a UI log's columns mean."""

from typing import Any, get_args

from django import forms

from core.screen.events import EventType
from recorder.ui_logs.columns import Mapping, Meaning, Preview

MEANINGS: dict[Meaning, str] = {
    "": "Leave it out",
    "time": "The time",
    "action": "The action",
    "label": "The control’s label",
    "code": "The control’s id or name",
    "path": "The control’s XPath",
    "role": "The kind of control",
    "value": "The value",
    "address": "The page’s address",
    "app": "The app",
    "title": "The page’s or window’s title",
    "person": "Who did it",
    "case": "The case or session",
}
ACTIONS = [(each, each.replace("_", " ").capitalize()) for each in get_args(EventType) if each != "gap"]
GAPS = [
    ({"time"}, "No column seems to be the time. Without it, tasks have no durations."),
    (
        {"label", "code", "path"},
        "No column seems to be the control. Without it, only the actions tell steps apart.",
    ),
]
DATE_ORDERS = [("", "As the dates show"), ("day", "The day comes first"), ("month", "The month comes first")]


class MappingForm(forms.Form):
    date_order = forms.ChoiceField(label="In a date such as 03/04/2026", choices=DATE_ORDERS, required=False)

    def __init__(self, data: Any, preview: Preview) -> None:
        super().__init__(data, initial={"date_order": preview.mapping.date_order})
        self.preview, mapping = preview, preview.mapping
        for at, (name, samples, meaning) in enumerate(
            zip(preview.header, preview.samples, mapping.columns, strict=True)
        ):
            self.fields[f"column-{at}"] = forms.ChoiceField(
                label=name,
                help_text=" · ".join(samples),
                choices=list(MEANINGS.items()),
                initial=meaning,
                required=False,
            )
        for at, (word, kind) in enumerate(mapping.actions.items()):
            self.fields[f"action-{at}"] = forms.ChoiceField(
                label=word, choices=ACTIONS, initial=kind, required=False
            )

    @property
    def columns(self) -> list[forms.BoundField]:
        return [each for each in self if each.name.startswith("column-")]

    @property
    def actions(self) -> list[forms.BoundField]:
        return [each for each in self if each.name.startswith("action-")]

    @property
    def gaps(self) -> list[str]:
        """What is lost with the meanings that the form shows."""
        found = set(self.preview.mapping.columns)
        return [words for needed, words in GAPS if found.isdisjoint(needed)]

    def mapping(self) -> Mapping:
        chosen = self.cleaned_data
        return Mapping(
            columns=[chosen[each.name] for each in self.columns],
            actions={str(each.label): chosen[each.name] for each in self.actions if chosen[each.name]},
            date_order=chosen["date_order"],
        )
