from django import forms
from django.utils.translation import gettext_lazy as _

from core import limits


class BudgetForm(forms.Form):
    tokens = forms.IntegerField(label=_("Tokens a month"), min_value=0, max_value=limits.AGENT_TOKENS_AT_MOST)
