from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from automation.schedules.models import Schedule
from core import limits
from infra.web.forms import LinesField
from teams.models import Membership, Site


def time_hint() -> str:
    zone = timezone.get_default_timezone_name()
    return _("{zone}. For every hour, only its minutes count.").format(zone=zone)


class PairsField(LinesField):
    """A mapping, with `name=value` on each line."""

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(f"{key}={each}" for key, each in value.items()) if isinstance(value, dict) else value

    def clean(self, value: Any) -> Any:
        pairs = {}
        for number, line in enumerate(super().clean(value), 1):
            key, sign, text = line.partition("=")
            if line.strip() and not (sign and key.strip()):
                raise forms.ValidationError(_("Write line {number} as name=value.").format(number=number))
            if sign:
                pairs[key.strip("\ufeff \t").lower()] = text
        return pairs


class SecretsField(PairsField):
    def prepare_value(self, value: Any) -> Any:
        """Never show secrets, not even in a form that comes back with an error."""
        return ""


class ScheduleForm(forms.Form):
    site = forms.ModelChoiceField(
        Site.objects.none(),
        label=_("Site"),
        empty_label=None,
        help_text=_("All of its published procedures are checked."),
    )
    origin = forms.CharField(
        label=_("Address"),
        max_length=300,
        required=False,
        help_text=_("Such as that of staging. Leave it empty for the site’s own."),
    )
    every = forms.ChoiceField(label=_("How often"), choices=Schedule.Every)
    at = forms.TimeField(
        label=pgettext_lazy("time of day", "At"), widget=forms.TimeInput({"type": "time"}, "%H:%M")
    )
    goes_through = forms.BooleanField(
        label=_("Also do the steps that change data"),
        required=False,
        help_text=_("Each check then really saves, sends and deletes. Choose this only for a test copy."),
    )
    login = forms.FileField(
        label=_("Saved login"),
        required=False,
        help_text=_("A JSON file of the app’s cookies, as Playwright or a cookie extension saves it."),
    )
    forgets_login = forms.BooleanField(label=_("Forget the saved login"), required=False)
    secrets = SecretsField(
        label=_("Secrets"),
        required=False,
        strip=False,
        max_length=limits.VALUE_CHARS,
        widget=forms.Textarea({"autocomplete": "off", "spellcheck": "false", "placeholder": "pin=4711"}),
        help_text=_("One name=value a line. Like the login, they are encrypted and never shown again."),
    )
    forgotten = forms.MultipleChoiceField(
        label=_("Forget these secrets"), required=False, widget=forms.CheckboxSelectMultiple
    )
    inputs = PairsField(
        label=_("Inputs"),
        required=False,
        max_length=limits.VALUE_CHARS,
        widget=forms.Textarea({"placeholder": _("customer=Ann Lee")}),
        help_text=_("One name=value a line. The others have their defaults, or what was recorded."),
    )
    allowed = LinesField(
        label=_("Requests that only read"),
        required=False,
        max_length=limits.VALUE_CHARS,
        widget=forms.Textarea({"placeholder": "/api/search*"}),
        help_text=_(
            "A check keeps back whatever might write. If a result names a request that does not, "
            "give its path here, one a line."
        ),
    )
    step_seconds = forms.IntegerField(
        label=_("Seconds for a step"),
        min_value=limits.CHECK_STEP_SECONDS[0],
        max_value=limits.CHECK_STEP_SECONDS[-1],
    )

    def __init__(self, member: Membership, schedule: Schedule | None, data: Any, files: Any) -> None:
        shown = schedule or Schedule()
        super().__init__(data, files, initial=forms.model_to_dict(shown))
        fields: dict[str, Any] = self.fields
        fields["site"].queryset = Site.objects.visible_to(member)
        fields["at"].help_text = time_hint()
        fields["forgotten"].choices = [(each, each) for each in shown.secret_names]
        if shown.has_login:
            fields["login"].label = _("Replace the saved login")
        else:
            del fields["forgets_login"]
        if not shown.secret_names:
            del fields["forgotten"]

    def changes(self) -> dict[str, Any]:
        """Return the keyword arguments for `save_schedule`."""
        given = dict(self.cleaned_data)
        file: UploadedFile | None = given.pop("login")
        forgets_login = given.pop("forgets_login", False)
        login = file.read(limits.LOGIN_BYTES + 1) if file else "" if forgets_login else None
        secrets = dict.fromkeys(given.pop("forgotten", [])) | given["secrets"]
        return given | {"login": login, "secrets": secrets}
