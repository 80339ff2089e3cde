from typing import Any

from django import forms
from django.contrib import admin
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from composer import services
from composer.models import Template
from composer.text.outputs import read_outputs
from infra.web.forms import refusals_shown_in
from teams.admin_site import TeamAdmin, service_action


class TemplateForm(forms.ModelForm):
    seen = forms.CharField(widget=forms.HiddenInput)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["seen"] = self.instance.fingerprint

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("seen") != self.initial["seen"]:
            self.add_error(
                None, gettext("Someone has changed this template meanwhile. Copy your changes, and reload.")
            )
        with refusals_shown_in(self):
            read_outputs(self.cleaned_data.get("outputs"))
        return self.cleaned_data


@admin.register(Template)
class TemplateAdmin(TeamAdmin):
    form = TemplateForm
    editable = ["name", "description", "outputs", "seen"]
    fields = [*editable, "updated_by", "updated_at"]
    list_display = ["name", "updated_by", "updated_at"]
    list_filter = ["updated_at"]
    list_select_related = ["updated_by"]
    search_fields = ["name", "description"]
    actions = [service_action(services.delete, _("Move the selected templates to the trash"), _("Deleted"))]

    def save_model(self, request: Any, obj: Template, form: Any, change: bool) -> None:
        services.save_template(request.member, obj, **form.cleaned_data)
