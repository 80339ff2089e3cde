from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.db.models import QuerySet
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from infra.web.forms import LinesField
from teams.languages import time_zones
from teams.models import Activity, Membership, Role, Site, User


class PasswordForm(forms.Form):
    name = forms.CharField(label=_("Your name"), max_length=150)
    password = forms.CharField(
        label=_("Password"),
        strip=False,
        help_text=_("At least 8 characters, and not a common one."),
        validators=[validate_password],
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
    )


class SetupForm(PasswordForm):
    team = forms.CharField(label=_("Team name"), max_length=100)
    email = forms.EmailField(label=_("E-mail address"), max_length=254)

    field_order = ["team", "name", "email", "password"]


class EmailForm(forms.Form):
    email = forms.EmailField(label=_("E-mail address"), max_length=254)


class InvitationForm(EmailForm):
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices, initial=Role.MEMBER)


class InvitationListForm(forms.Form):
    text = forms.CharField(
        label=_("Paste their e-mail addresses"),
        required=False,
        strip=False,
        help_text=_("From an e-mail’s recipients, a spreadsheet, or one a line."),
        widget=forms.Textarea(attrs={"class": "tall"}),
    )
    file = forms.FileField(
        label=_("Or choose a file"),
        required=False,
        help_text=_(
            "CSV or Excel, with a column of addresses. Columns called Name, Role and Groups are read too."
        ),
    )
    role = forms.ChoiceField(
        label=_("Role, unless the list gives one"), choices=Role.choices, initial=Role.MEMBER
    )


class PeopleFilter(forms.Form):
    q = forms.CharField(label=_("Find a person"), required=False, widget=forms.SearchInput)
    deactivated = forms.BooleanField(label=_("Deactivated people"), required=False)


class GroupForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=256)


class GroupMembersForm(forms.Form):
    member = forms.ModelChoiceField(
        Membership.objects.none(), label=_("Add a person"), required=False, empty_label=""
    )
    text = forms.CharField(
        label=_("Or paste e-mail addresses"), required=False, widget=forms.Textarea(attrs={"rows": 3})
    )

    def __init__(self, *args: Any, others: QuerySet[Membership], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choice: Any = self.fields["member"]
        choice.queryset, choice.label_from_instance = others, lambda each: each.user.name_and_email


class ScimTokenForm(forms.Form):
    name = forms.CharField(label=_("What is it for?"), max_length=100)


class TokenForm(ScimTokenForm):
    is_read_only = forms.BooleanField(label=_("It may only read"), required=False)


class NameForm(forms.ModelForm):
    name = forms.CharField(label=_("Your name"), max_length=150)

    class Meta:
        model = User
        fields = ["name"]


BY_BROWSER = ("", _("As in your browser"))


def _language_choices() -> list[tuple[str, Any]]:
    return [BY_BROWSER, *((code, capfirst(name)) for code, name in settings.LANGUAGES)]


def _time_zone_choices() -> list[tuple[str, Any]]:
    names = sorted(each for each in time_zones() if "/" in each and not each.startswith(("Etc/", "build/")))
    return [BY_BROWSER, *((each, each.replace("_", " ")) for each in ["UTC", *names])]


class LanguageForm(forms.ModelForm):
    language = forms.ChoiceField(label=_("Language"), choices=_language_choices, required=False)
    time_zone = forms.ChoiceField(label=_("Time zone"), choices=_time_zone_choices, required=False)

    class Meta:
        model = User
        fields = ["language", "time_zone"]


class NewTeamForm(forms.Form):
    name = forms.CharField(label=_("Team name"), max_length=100)


class TeamForm(NewTeamForm):
    allows_public_links = forms.BooleanField(
        label=_("Allow public links and embeds"),
        required=False,
        help_text=_(
            "Editors can then let anyone with a link read a procedure. Turning it off stops all links."
        ),
    )
    requires_review = forms.BooleanField(
        label=_("Require a review before publishing"),
        required=False,
        help_text=_("Another editor has to approve each draft. Repairs are published without one."),
    )
    requires_sso = forms.BooleanField(
        label=_("Require single sign-on"),
        required=False,
        help_text=_(
            "A password then no longer opens this team. "
            "Turning it on revokes all of the team’s tokens, so everyone connects their extension again."
        ),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not settings.OIDC_URL:
            del self.fields["requires_sso"]


class GroupRoleForm(forms.Form):
    group = forms.CharField(label=_("Group, exactly as the provider names it"), max_length=200)
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices, initial=Role.MEMBER)


class ActivityFilter(forms.Form):
    q = forms.CharField(label=_("Person or words"), required=False, widget=forms.SearchInput)
    kind = forms.ChoiceField(
        label=_("Kind"), choices=[("", _("Everything")), *Activity.Kind.choices], required=False
    )


class OriginsField(LinesField):
    def clean(self, value: Any) -> Any:
        return " ".join(super().clean(value)).replace(",", " ").replace(";", " ").split()


class SiteForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100)
    origins = OriginsField(
        label=_("Addresses"),
        help_text=_(
            "One a line. Runs open the first. A star stands for any name, as in https://*.example.com."
        ),
        widget=forms.Textarea(attrs={"rows": 3}),
    )


class PrivacyForm(forms.Form):
    capture = forms.ChoiceField(label=_("What Stepmark may do there"), choices=Site.Capture.choices)
    mask_contacts = forms.BooleanField(label=_("Mask e-mail addresses and phone numbers"), required=False)
    masked_selectors = LinesField(
        label=_("Also mask"),
        required=False,
        max_length=10_000,
        help_text=_(
            "CSS selectors, one a line, such as .customer-name. "
            "Passwords, codes and card numbers are always masked."
        ),
        widget=forms.Textarea(attrs={"rows": 3}),
    )
