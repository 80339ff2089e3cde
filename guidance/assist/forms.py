from django import forms
from django.utils.translation import gettext_lazy as _

from procedures.forms import ProcedureChoiceForm
from procedures.models import Procedure


class PinForm(ProcedureChoiceForm):
    text = forms.CharField(label=_("What it says"), required=False, widget=forms.Textarea(attrs={"rows": 2}))
    page = forms.CharField(
        label=_("Address"),
        required=False,
        help_text=_("As in /tickets/{id}, where * stands for any text. Leave it empty for every page."),
    )
    procedures = forms.ModelMultipleChoiceField(
        Procedure.objects.none(),
        label=_("Procedures"),
        required=False,
        widget=forms.SelectMultiple(attrs={"size": 8}),
        help_text=_("A launcher starts one. A help menu with none lists those for the page."),
    )


class ClosingForm(ProcedureChoiceForm):
    procedure = forms.ModelChoiceField(
        Procedure.objects.none(),
        label=_("The procedure that answers it"),
        required=False,
        empty_label=_("None"),
    )
