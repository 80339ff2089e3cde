from typing import Any

from django import forms

from core.documents import read_json
from core.errors import Invalid, Outdated


class OutputsField(forms.CharField):
    """The editor's script keeps it up to date. The service that takes it says what is wrong with it."""

    widget = forms.HiddenInput

    def clean(self, value: Any) -> Any:
        try:
            return read_json(value or "", field="outputs")
        except Invalid as fault:
            raise forms.ValidationError(fault.message) from None


class TextsForm(forms.Form):
    seen = forms.CharField(widget=forms.HiddenInput, required=False)
    outputs = OutputsField()

    def show_again(self, refusal: Outdated, fingerprint: str) -> None:
        """With what was written, which saving again will keep."""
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
