from typing import Any, ClassVar

from django import forms
from django.contrib import admin, messages
from django.db import models, transaction
from django.db.models import QuerySet
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from core import limits
from core.conditions.types import read_conditions
from core.effects.classifier import ACCESS_LABELS
from core.errors import Refusal
from core.messages import say, sentences
from infra.languages import words
from infra.web.forms import refusals_shown_in
from procedures.models import Procedure, Step, Version
from procedures.services import drafts, editing, publishing, search, step_order
from recorder.forms import ACTIONS
from teams.admin_site import TeamAdmin, TeamInline, service_action, thumbnail
from teams.models import Membership

STEP_FIELDS = ["heading", "instruction", "alt_text", "example", "is_optional", "access"]
ACTION_LABELS: dict[Any, Any] = ACTIONS | {"gap": pgettext_lazy("kind of action", "Gap")}


@admin.display(description=_("Screenshot"))
def picture(step: Step) -> str:
    return thumbnail(reverse("procedures:picture", args=[step.pk])) if step.screenshot_id else ""


@admin.display(description=_("Reads or writes"))
def classification(step: Step) -> str:
    answer = step.classification
    return f"{words(ACCESS_LABELS[answer.access])}. {words(answer.evidence)}" if answer else ""


@admin.display(description=_("Action"))
def action(step: Step) -> str:
    return str(ACTION_LABELS[step.action])


class ActionFilter(admin.SimpleListFilter):
    title = _("action")
    parameter_name = "action__exact"

    def lookups(self, request: Any, model_admin: Any) -> list[tuple[str, Any]]:
        return list(ACTION_LABELS.items())

    def queryset(self, request: Any, queryset: QuerySet) -> QuerySet:
        return queryset.filter(action=self.value()) if self.value() else queryset


class VersionInline(TeamInline):
    model = Version
    fields = ["number", "title", "published_at"]

    def get_queryset(self, request: Any) -> Any:
        return super().get_queryset(request).filter(is_trial=False)


@admin.register(Procedure)
class ProcedureAdmin(TeamAdmin):
    fields = ["published", "draft", "site", "owner", "folder", "tags", "source", "archived_at"]
    list_display = ["__str__", "site", "owner", "folder", "published", "draft", "updated_at"]
    # Django's default filter would list every team's sites and people.
    list_filter = [
        *((name, admin.RelatedOnlyFieldListFilter) for name in ("site", "owner", "folder", "tags")),
        *((name, admin.EmptyFieldListFilter) for name in ("draft", "archived_at")),
    ]
    list_select_related = ["site", "owner", "folder", "published", "draft"]
    search_fields = ["published__title"]
    inlines = [VersionInline]
    change_form_template = "admin/procedures/draft_buttons.html"
    actions = [
        service_action(drafts.start, _("Start a draft of the selected procedures"), _("Has a draft")),
        service_action(publishing.publish, _("Publish the selected procedures’ drafts"), _("Published")),
        service_action(publishing.archive, _("Archive the selected procedures"), _("Archived")),
        service_action(
            publishing.unarchive, _("Take the selected procedures out of the archive"), _("Restored")
        ),
    ]

    def changeform_view(self, request: Any, object_id: Any = None, *args: Any, **kwargs: Any) -> Any:
        if "_draft" not in request.POST:
            return super().changeform_view(request, object_id, *args, **kwargs)
        draft = drafts.start(request.member, self.get_object(request, object_id))
        return redirect("admin:procedures_version_change", draft.pk)

    def get_search_results(self, request: Any, queryset: QuerySet, search_term: str) -> tuple[QuerySet, bool]:
        return search.filter_by_query(queryset, search_term, with_drafts=True), False


class DraftForm(forms.ModelForm):
    """A form that carries the draft's fingerprint from when the page was opened."""

    seen = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["seen"] = getattr(self.instance, "version", self.instance).fingerprint


class DraftAdmin(TeamAdmin):
    """An admin page that rolls back all of its changes if a service refuses one."""

    def changeform_view(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        try:
            with transaction.atomic():
                return super().changeform_view(request, *args, **kwargs)
        except Refusal as refusal:
            self.message_user(
                request,
                words(sentences(refusal.message, say("Go back to copy what you wrote."))),
                messages.ERROR,
            )
            return redirect(request.path)

    def get_fields(self, request: Any, obj: Any = None) -> Any:
        return [*(self.fields or ()), *(["seen"] if self.has_change_permission(request, obj) else [])]


class StepRowForm(forms.ModelForm):
    number = forms.FloatField(
        required=False,
        widget=forms.NumberInput({"class": "vIntegerField", "step": "any"}),
        help_text=_("Type another number to move the step there."),
        label=_("Number"),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["number"] = (self.instance.position or 0) + 1


class StepInline(TeamInline):
    model = Step
    form = StepRowForm
    editable = ["number", *STEP_FIELDS]
    fields: ClassVar[Any] = ["number", picture, *STEP_FIELDS, classification]
    formfield_overrides = {models.TextField: {"widget": forms.Textarea({"rows": 3, "cols": 30})}}

    @admin.display(description=_("Number"))
    def number(self, step: Step) -> int:
        return step.position + 1

    def has_change_permission(self, request: Any, obj: Version | None = None) -> bool:
        return super().has_change_permission(request) and (obj is None or obj.is_draft)


@admin.register(Version)
class VersionAdmin(DraftAdmin):
    form = DraftForm
    editable = ["title", "description", "phrases"]
    fields = ["procedure", "number", *editable, "published_at", "published_by"]
    list_display = ["title", "number", "published_at"]
    list_filter = [("number", admin.EmptyFieldListFilter), "published_at"]
    search_fields = ["title"]
    inlines = [StepInline]
    change_form_template = "admin/procedures/draft_buttons.html"

    def get_queryset(self, request: Any) -> Any:
        return super().get_queryset(request).filter(is_trial=False)

    def has_change_permission(self, request: Any, obj: Version | None = None) -> bool:
        return super().has_change_permission(request) and (obj is None or obj.is_draft)

    def save_model(self, request: Any, obj: Version, form: Any, change: bool) -> None:
        with drafts.lock_unchanged(request.member, obj.procedure, form.cleaned_data.pop("seen")):
            editing.edit_details(request.member, obj.procedure, **form.cleaned_data)

    def save_related(self, request: Any, form: Any, formsets: Any, change: bool) -> None:
        (formset,), procedure = formsets, form.instance.procedure
        formset.save(commit=False)  # For the admin's own history.
        for step, fields in formset.changed_objects:
            changes = {name: getattr(step, name) for name in fields if name != "number"}
            editing.edit_step(request.member, procedure, step.key, **changes)
        moved = (each for each in formset if "number" in each.changed_data)
        if numbers := {each.instance.key: each.cleaned_data["number"] for each in moved}:
            step_order.renumber(request.member, procedure, numbers)

    def response_change(self, request: Any, obj: Version) -> Any:
        if "_publish" not in request.POST:
            return super().response_change(request, obj)
        try:
            version = publishing.publish(request.member, obj.procedure)
            self.message_user(request, gettext("Published: {version}").format(version=version))
        except Refusal as refusal:
            self.message_user(
                request, words(sentences(say("Saved, but not published."), refusal.message)), messages.WARNING
            )
        return redirect("admin:procedures_procedure_change", obj.procedure_id)


def forget_requests(member: Membership, step: Step) -> None:
    editing.forget_requests(member, step.version.procedure, step.key)


class StepAdminForm(DraftForm):
    instruction = forms.CharField(
        max_length=limits.GUIDE_TEXT_CHARS, widget=forms.Textarea(attrs={"rows": 2}), label=_("Instruction")
    )

    def clean(self) -> dict[str, Any]:
        for field in ("preconditions", "success_conditions"):
            self.cleaned_data[field] = self.cleaned_data.get(field) or []
            with refusals_shown_in(self):
                read_conditions(self.cleaned_data[field], field=field)
        return self.cleaned_data


@admin.register(Step)
class StepAdmin(DraftAdmin):
    form = StepAdminForm
    editable = [*STEP_FIELDS, "preconditions", "success_conditions"]
    fields: ClassVar[Any] = ["version", "position", "kind", action, picture, *editable, classification]
    fields += ["effects", "url", "target", "binding"]
    list_display = ["instruction", picture, "version", "position"]
    list_filter = ["kind", ActionFilter]
    list_select_related = ["version"]
    search_fields = ["instruction", "heading"]
    actions = [
        service_action(
            forget_requests,
            _("Forget the selected steps’ recorded requests, in their drafts"),
            _("Forgotten"),
        )
    ]

    def get_queryset(self, request: Any) -> Any:
        return super().get_queryset(request).filter(version__is_trial=False)

    def has_change_permission(self, request: Any, obj: Step | None = None) -> bool:
        return super().has_change_permission(request) and (obj is None or obj.version.is_draft)

    def save_model(self, request: Any, obj: Step, form: Any, change: bool) -> None:
        with drafts.lock_unchanged(request.member, obj.version.procedure, form.cleaned_data.pop("seen")):
            editing.edit_step(request.member, obj.version.procedure, obj.key, **form.cleaned_data)
