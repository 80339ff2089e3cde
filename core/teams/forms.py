from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password

from core.teams.models import Role, Site


class PasswordForm(forms.Form):
    name = forms.CharField(label="Your name", max_length=150)
    password = forms.CharField(
        strip=False,
        help_text="At least 8 characters, and not a common one.",
        validators=[validate_password],
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
    )


class SetupForm(PasswordForm):
    team = forms.CharField(label="Team name", max_length=100)
    email = forms.EmailField(label="E-mail address", max_length=254)

    field_order = ["team", "name", "email", "password"]


class InvitationForm(forms.Form):
    email = forms.EmailField(label="E-mail address", max_length=254)
    role = forms.ChoiceField(choices=Role.choices, initial=Role.MEMBER)


class TokenForm(forms.Form):
    name = forms.CharField(label="What is it for?", max_length=100)


class LinesField(forms.CharField):
    """A list, one entry a line."""

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> Any:
        return super().clean(value).splitlines()


class OriginsField(LinesField):
    def clean(self, value: Any) -> Any:
        return " ".join(super().clean(value)).replace(",", " ").replace(";", " ").split()


class SiteForm(forms.Form):
    name = forms.CharField(max_length=100)
    origins = OriginsField(
        label="Addresses",
        help_text="One a line. Runs open the first. A star stands for any name, as in https://*.example.com.",
        widget=forms.Textarea(attrs={"rows": 3}),
    )


class PrivacyForm(forms.Form):
    capture = forms.ChoiceField(label="What Stepmark may do there", choices=Site.Capture.choices)
    mask_contacts = forms.BooleanField(label="Mask e-mail addresses and phone numbers", required=False)
    masked_selectors = LinesField(
        label="Also mask",
        required=False,
        max_length=10_000,
        help_text="CSS selectors, one a line, such as .customer-name. "
        "Passwords, codes and card numbers are always masked.",
        widget=forms.Textarea(attrs={"rows": 3}),
    )
