from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from core.documents import read_json
from core.errors import Invalid, Outdated
from core.messages import say, sentences
from infra.languages import words


class OutputsField(forms.CharField):
    """A hidden field with the outputs as JSON. The editor's script fills it, and services validate it."""

    widget = forms.HiddenInput

    def clean(self, value: Any) -> Any:
        try:
            return read_json(value or "", field="outputs")
        except Invalid as fault:
            raise forms.ValidationError(words(fault.message)) from None


class TextsForm(forms.Form):
    seen = forms.CharField(widget=forms.HiddenInput, required=False)
    outputs = OutputsField(label=_("Outputs"))

    def show_conflict(self, refusal: Outdated, fingerprint: str) -> None:
        """Report a conflicting edit, and take the new fingerprint so that saving again overwrites it."""
        self.data = {**dict(self.data.items()), "seen": fingerprint}
        self.add_error(None, words(sentences(refusal.message, say("Save again to keep yours."))))


class TemplateForm(TextsForm):
    name = forms.CharField(max_length=200, label=_("Name"))
    description = forms.CharField(required=False, max_length=2000, label=_("Description"))


class PreviewForm(forms.Form):
    outputs = OutputsField(label=_("Outputs"))
    procedure = forms.UUIDField(required=False, label=_("Procedure"))
    step = forms.UUIDField(required=False, label=_("Step"))
    run = forms.UUIDField(required=False, label=pgettext_lazy("noun", "Run"))
