from django import forms
from django.utils.translation import gettext_lazy as _

from teams.models import Role

ROLES = [
    ("", _("Nobody")),
    (Role.OWNER.value, _("Owners")),
    (Role.EDITOR.value, _("Editors and owners")),
    (Role.MEMBER.value, _("Everyone")),
]


class PermissionsForm(forms.Form):
    autopilot = forms.ChoiceField(label=_("Autopilot"), choices=ROLES, required=False)
    batches = forms.ChoiceField(label=_("Batches"), choices=ROLES, required=False)
    agent = forms.ChoiceField(label=_("Agent"), choices=ROLES, required=False)
    calls = forms.ChoiceField(label=_("Runs by the API"), choices=ROLES, required=False)
    schedules = forms.ChoiceField(label=_("Scheduled runs"), choices=ROLES[:-1], required=False)
