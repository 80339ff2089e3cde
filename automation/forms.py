from django import forms

from guidance.runs.services import permissions

ROLES = [("", "Nobody"), *((role.value, words.capitalize()) for role, words in permissions.WHO.items())]


class PermissionsForm(forms.Form):
    autopilot = forms.ChoiceField(choices=ROLES, required=False)
    batches = forms.ChoiceField(choices=ROLES, required=False)
    agent = forms.ChoiceField(choices=ROLES, required=False)
    calls = forms.ChoiceField(label="Runs by the API", choices=ROLES, required=False)
    schedules = forms.ChoiceField(label="Scheduled runs", choices=ROLES[:-1], required=False)
