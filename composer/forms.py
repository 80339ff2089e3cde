from typing import Any

from django import forms

from core.documents import read_json
from core.errors import Invalid, Outdated


class OutputsField(forms.CharField):
    """A hidden field with the outputs as JSON. The editor's script fills it, and services validate it."""

    widget = forms.HiddenInput

    def clean(self, value: Any) -> Any:
        try:
            return read_json(value or "", field="outputs")
        except Invalid as fault:
            raise forms.ValidationError(fault.message) from None


class TextsForm(forms.Form):
    seen = forms.CharField(widget=forms.HiddenInput, required=False)
    outputs = OutputsField()

    def show_conflict(self, refusal: Outdated, fingerprint: str) -> None:
        """Report a conflicting edit, and take the new fingerprint so that saving again overwrites it."""
        self.data = {**dict(self.data.items()), "seen": fingerprint}
        self.add_error(None, f"{refusal.message} Save again to keep yours.")


class TemplateForm(TextsForm):
    name = forms.CharField(max_length=200)
    description = forms.CharField(required=False, max_length=2000)


class PreviewForm(forms.Form):
    outputs = OutputsField()
    procedure = forms.UUIDField(required=False)
    step = forms.UUIDField(required=False)
    run = forms.UUIDField(required=False)
