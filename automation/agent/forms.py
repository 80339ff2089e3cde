from django import forms

from core import limits


class BudgetForm(forms.Form):
    tokens = forms.IntegerField(label="Tokens a month", min_value=0, max_value=limits.AGENT_TOKENS_AT_MOST)
