from collections.abc import Mapping
from typing import Any, cast

from django import forms
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from automation.batches.models import Batch
from automation.calls.models import RunSchedule
from automation.forms import ROLES
from automation.schedules.forms import time_hint
from core import limits
from core.screen.bindings import Slot
from guidance.runs.services.inputs import optional_keys, slots_of, with_current_keys
from procedures.models import Procedure
from procedures.services.includes import expand_steps

# Inputs' fields are named as refusals name them.
PREFIX = "inputs."


class ToolForm(forms.Form):
    role = forms.ChoiceField(label=_("Whose agents may run it"), choices=ROLES, required=False)
    approves = forms.BooleanField(
        label=_("Change data without asking"),
        required=False,
        help_text=_("Otherwise each run waits at its first change, until a person approves it here."),
    )


class RunScheduleForm(forms.Form):
    every = forms.ChoiceField(label=_("How often"), choices=RunSchedule.Every)
    at = forms.TimeField(
        label=pgettext_lazy("time of day", "At"), widget=forms.TimeInput({"type": "time"}, "%H:%M")
    )
    approves = ToolForm.base_fields["approves"]
    repeats_rows = forms.BooleanField(
        label=_("Do all rows again each time"),
        required=False,
        help_text=_("Otherwise each row is done once."),
    )

    def __init__(self, data: Any, schedule: RunSchedule, procedure: Procedure, batch: Batch | None) -> None:
        steps = [] if batch else expand_steps(procedure.current)
        given = {PREFIX + key: each for key, each in with_current_keys(steps, schedule.inputs).items()}
        super().__init__(data, initial=forms.model_to_dict(schedule) | given)
        self.fields["at"].help_text = time_hint()
        if not batch:
            del self.fields["repeats_rows"]
        for key, slot in slots_of(steps).items():
            if slot.kind == "text":
                self.fields[PREFIX + key] = _field_for(slot, is_optional=key in optional_keys(steps))

    def changes(self) -> dict[str, Any]:
        data = cast(Mapping[str, Any], self.cleaned_data)
        inputs = {name.removeprefix(PREFIX): each for name, each in data.items() if name.startswith(PREFIX)}
        return {name: each for name, each in data.items() if not name.startswith(PREFIX)} | {"inputs": inputs}


def _field_for(slot: Slot, *, is_optional: bool) -> forms.Field:
    widget: forms.Widget = forms.TextInput({"type": "date"} if slot.type == "date" else {})
    if slot.offered:
        widget = forms.Select(choices=[(each, each) for each in ("", *slot.offered)])
    elif slot.type == "list":
        widget = forms.Textarea({"rows": 4, "placeholder": _("One item a line")})
    label = _("{label} (optional)").format(label=slot.label) if is_optional else slot.label
    return forms.CharField(
        label=label, required=False, initial=slot.default, max_length=limits.VALUE_CHARS, widget=widget
    )
