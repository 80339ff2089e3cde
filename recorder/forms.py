"""The form in which a person says what a UI log's columns mean."""

from typing import TYPE_CHECKING, Any

from django import forms
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from core.screen.events import EventType
from recorder.ui_logs.columns import Mapping, Meaning, Preview

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

MEANINGS: dict[Meaning, "StrOrPromise"] = {
    "": _("Leave it out"),
    "time": _("The time"),
    "action": _("The action"),
    "label": _("The control’s label"),
    "code": _("The control’s id or name"),
    "path": _("The control’s XPath"),
    "role": _("The kind of control"),
    "value": _("The value"),
    "address": _("The page’s address"),
    "app": _("The app"),
    "title": _("The page’s or window’s title"),
    "person": _("Who did it"),
    "case": _("The case or session"),
}
ACTIONS: dict[EventType, "StrOrPromise"] = {
    "click": pgettext_lazy("kind of action", "Click"),
    "double_click": pgettext_lazy("kind of action", "Double click"),
    "right_click": pgettext_lazy("kind of action", "Right click"),
    "hover": pgettext_lazy("kind of action", "Hover"),
    "input": pgettext_lazy("kind of action", "Input"),
    "select": pgettext_lazy("kind of action", "Select"),
    "check": pgettext_lazy("kind of action", "Check"),
    "key": pgettext_lazy("kind of action", "Key"),
    "copy": pgettext_lazy("kind of action", "Copy"),
    "paste": pgettext_lazy("kind of action", "Paste"),
    "upload": pgettext_lazy("kind of action", "Upload"),
    "drag": pgettext_lazy("kind of action", "Drag"),
    "scroll": pgettext_lazy("kind of action", "Scroll"),
    "submit": pgettext_lazy("kind of action", "Submit"),
    "navigate": pgettext_lazy("kind of action", "Navigate"),
    "tab": pgettext_lazy("kind of action", "Tab"),
    "other": pgettext_lazy("kind of action", "Other"),
}
GAPS = [
    ({"time"}, _("No column seems to be the time. Without it, tasks have no durations.")),
    (
        {"label", "code", "path"},
        _("No column seems to be the control. Without it, only the actions tell steps apart."),
    ),
]
DATE_ORDERS = [
    ("", _("As the dates show")),
    ("day", _("The day comes first")),
    ("month", _("The month comes first")),
]


class MappingForm(forms.Form):
    date_order = forms.ChoiceField(
        label=_("In a date such as 03/04/2026"), choices=DATE_ORDERS, required=False
    )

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
                label=word, choices=list(ACTIONS.items()), initial=kind, required=False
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
        return [str(words) for needed, words in GAPS if found.isdisjoint(needed)]

    def mapping(self) -> Mapping:
        chosen = self.cleaned_data
        return Mapping(
            columns=[chosen[each.name] for each in self.columns],
            actions={str(each.label): chosen[each.name] for each in self.actions if chosen[each.name]},
            date_order=chosen["date_order"],
        )
