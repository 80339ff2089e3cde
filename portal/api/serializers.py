"""Procedures as the API shows them, with their health and usage."""

from functools import cached_property
from typing import Any, get_args

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from automation.checks.services.health import checked_health_of
from guidance.repairs.models import StepIssue
from guidance.repairs.services import health
from procedures.api.serializers import ReviewSerializer, VersionSerializer
from procedures.models import Procedure


class StepIssueSerializer(serializers.ModelSerializer[StepIssue]):
    step = serializers.UUIDField(source="key")
    broken = serializers.BooleanField(source="is_broken")

    class Meta:
        model = StepIssue
        fields = ["step", "kind", "broken", "seen_at"]


class HealthSerializer(serializers.Serializer):
    status = serializers.ChoiceField(get_args(health.Status))
    summary = serializers.CharField(help_text="As the library shows it, such as the last check’s verdict.")
    verified_at = serializers.DateTimeField(allow_null=True)
    step = serializers.IntegerField(allow_null=True, help_text="The number of the step with the worst issue.")
    troubles = serializers.DictField(
        source="issues", child=StepIssueSerializer(), help_text="The issues, by step number."
    )


class ProcedureSerializer(serializers.ModelSerializer[Procedure]):
    title = serializers.CharField(source="current.title")
    description = serializers.CharField(source="current.description")
    version = serializers.IntegerField(source="current.number", allow_null=True)
    owner = serializers.EmailField(source="owner.email")
    tags = serializers.ListField(source="tags.all", child=serializers.CharField())
    health = serializers.SerializerMethodField()

    class Meta:
        model = Procedure
        fields = ["id", "title", "description", "version", "site", "owner", "folder", "tags", "health"]
        fields += ["created_at", "updated_at", "archived_at"]

    @extend_schema_field(HealthSerializer)
    def get_health(self, procedure: Procedure) -> Any:
        return HealthSerializer(self._health_of_all[procedure.pk]).data

    @cached_property
    def _health_of_all(self) -> Any:
        shown: Any = self.root.instance
        return checked_health_of([shown] if isinstance(shown, Procedure) else shown)


class ProcedureDetailSerializer(ProcedureSerializer):
    published = VersionSerializer(allow_null=True)
    draft = VersionSerializer(allow_null=True, help_text="Always null for the role `member`.")
    review = ReviewSerializer(source="draft.review", allow_null=True, help_text="The draft’s review.")

    class Meta(ProcedureSerializer.Meta):
        fields = [*ProcedureSerializer.Meta.fields, "published", "draft", "review"]

    def to_representation(self, instance: Procedure) -> dict[str, Any]:
        hidden = {} if self.context["request"].auth.can_edit else {"draft": None, "review": None}
        return super().to_representation(instance) | hidden


class ImportedSerializer(ProcedureSerializer):
    notes = serializers.ListField(
        source="import_notes", child=serializers.CharField(), help_text="What was not carried over."
    )

    class Meta(ProcedureSerializer.Meta):
        fields = [*ProcedureSerializer.Meta.fields, "notes"]


class StepUsageSerializer(serializers.Serializer):
    step = serializers.UUIDField(source="step.key")
    reached = serializers.IntegerField()
    strayed = serializers.IntegerField(source="hinted")
    skipped = serializers.IntegerField()
    gave_up = serializers.IntegerField()
    typical_seconds = serializers.FloatField(allow_null=True)


class UsageSerializer(serializers.Serializer):
    runs = serializers.IntegerField()
    completed = serializers.IntegerField()
    verified = serializers.IntegerField()
    steps = StepUsageSerializer(many=True)
