from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.password_validation import validate_password

from infra.web.forms import LinesField
from teams.models import Activity, Role, Site, User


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


class EmailForm(forms.Form):
    email = forms.EmailField(label="E-mail address", max_length=254)


class InvitationForm(EmailForm):
    role = forms.ChoiceField(choices=Role.choices, initial=Role.MEMBER)


class TokenForm(forms.Form):
    name = forms.CharField(label="What is it for?", max_length=100)
    is_read_only = forms.BooleanField(label="It may only read", required=False)


class NameForm(forms.ModelForm):
    name = forms.CharField(label="Your name", max_length=150)

    class Meta:
        model = User
        fields = ["name"]


class NewTeamForm(forms.Form):
    name = forms.CharField(label="Team name", max_length=100)


class TeamForm(NewTeamForm):
    allows_public_links = forms.BooleanField(
        label="Allow public links and embeds",
        required=False,
        help_text="Editors can then let anyone with a link read a procedure. Turning it off stops all links.",
    )
    requires_review = forms.BooleanField(
        label="Require a review before publishing",
        required=False,
        help_text="Another editor has to approve each draft. Repairs are published without one.",
    )
    requires_sso = forms.BooleanField(
        label="Require single sign-on",
        required=False,
        help_text="A password then no longer opens this team. "
        "Turning it on revokes all of the team’s tokens, so everyone connects their extension again.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not settings.OIDC_URL:
            del self.fields["requires_sso"]


class GroupForm(forms.Form):
    group = forms.CharField(label="Group, exactly as the provider names it", max_length=200)
    role = forms.ChoiceField(choices=Role.choices, initial=Role.MEMBER)


class ActivityFilter(forms.Form):
    q = forms.CharField(label="Person or words", required=False, widget=forms.SearchInput)
    kind = forms.ChoiceField(choices=[("", "Everything"), *Activity.Kind.choices], required=False)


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
