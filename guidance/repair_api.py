"""Repairs, and procedures with their health."""

from functools import cached_property
from typing import Annotated, Any, get_args
from uuid import UUID

from django.http import HttpResponseBase
from django_filters import ChoiceFilter, FilterSet, UUIDFilter
from drf_spectacular.utils import extend_schema, extend_schema_field, extend_schema_view
from pydantic import Field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from core.api.fields import IMAGE, DocumentField
from core.api.views import MemberView, TeamViewSet
from core.documents import Document
from core.screen.targets import Target
from guidance.models import Confirmation, Repair, StepTrouble
from guidance.services import health, repairs
from guidance.services.concerns import concerns_about
from procedures import api as procedures
from procedures.models import Procedure
from recorder.views import screenshot_response


class ConfirmationSerializer(serializers.ModelSerializer[Confirmation]):
    user = serializers.EmailField(source="execution.user.email")

    class Meta:
        model = Confirmation
        fields = ["execution", "user", "way", "created_at"]


class ConcernSerializer(serializers.Serializer):
    kind = serializers.CharField(help_text="`record`, `ruled_out`, `wording`, `redaction` or `screenshot`.")
    title = serializers.CharField()
    advice = serializers.CharField()


class RepairSerializer(serializers.ModelSerializer[Repair]):
    step = serializers.UUIDField(source="key")
    status = serializers.ChoiceField(Repair.Status.choices, source="standing")
    before = DocumentField(Target, source="step.target")
    after = DocumentField(Target, source="target")
    changes = serializers.ListField(source="sentences", child=serializers.CharField())
    screenshot = serializers.SerializerMethodField()
    screenshot_id = serializers.UUIDField(allow_null=True)
    confirmations = ConfirmationSerializer(many=True)
    concerns = serializers.SerializerMethodField()
    offered_from = serializers.UUIDField(source="source_id", allow_null=True)
    version = serializers.IntegerField(source="version.number", allow_null=True)

    class Meta:
        model = Repair
        fields = ["id", "procedure", "step", "status", "format", "before", "after", "changes", "screenshot"]
        fields += ["screenshot_id", "confirmations", "concerns", "offered_from", "version"]
        fields += ["created_at", "decided_at"]

    @extend_schema_field(ConcernSerializer(many=True))
    def get_concerns(self, repair: Any) -> Any:
        concerns = concerns_about(repair) if repair.standing == Repair.Status.OPEN else []
        return ConcernSerializer(concerns, many=True).data

    def get_screenshot(self, repair: Repair) -> str | None:
        if repair.screenshot_id is None:
            return None
        return reverse("api:repair-screenshot", [repair.pk], request=self.context["request"])


class RepairFilter(FilterSet):
    procedure = UUIDFilter()
    status = ChoiceFilter("standing", choices=Repair.Status.choices)


class RepairViewSet(TeamViewSet):
    """For editors and owners."""

    queryset = Repair.objects.select_related("procedure", "step", "version").prefetch_related(
        "confirmations__execution__user"
    )
    serializer_class = RepairSerializer
    filterset_class = RepairFilter

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def accept(self, request: Request, pk: UUID) -> Response:
        """Publish a version with this change, and offer it to other procedures."""
        repairs.accept(self.member, self.get_object())
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def dismiss(self, request: Request, pk: UUID) -> Response:
        repairs.dismiss(self.member, self.get_object())
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def reopen(self, request: Request, pk: UUID) -> Response:
        """Undo a dismissal. Its screenshot is gone until a run supplies another."""
        repairs.reopen(self.member, self.get_object())
        return self.retrieve(request)

    @extend_schema(responses=IMAGE)
    @action(detail=True)
    def screenshot(self, request: Request, pk: UUID) -> HttpResponseBase:
        return screenshot_response(self.get_object().screenshot)


class Policy(Document):
    quorum: Annotated[int, Field(strict=True)] | None
    """How many people's runs must agree for a repair to apply by itself. Null if none does."""


class PolicyView(MemberView):
    @extend_schema(responses=Policy)
    def get(self, request: Request) -> Response:
        return Response({"quorum": repairs.quorum_of(self.member)})

    @extend_schema(request=Policy, responses=Policy)
    def put(self, request: Request) -> Response:
        repairs.set_quorum(self.member, Policy.read(request.data).quorum)
        return self.get(request)


class TroubleSerializer(serializers.ModelSerializer[StepTrouble]):
    step = serializers.UUIDField(source="key")
    broken = serializers.BooleanField(source="is_broken")

    class Meta:
        model = StepTrouble
        fields = ["step", "kind", "broken", "seen_at"]


class HealthSerializer(serializers.Serializer):
    status = serializers.ChoiceField(get_args(health.Status))
    verified_at = serializers.DateTimeField(allow_null=True)
    step = serializers.IntegerField(
        allow_null=True, help_text="The number of the step with the worst trouble."
    )
    troubles = serializers.DictField(child=TroubleSerializer(), help_text="By the number of the step.")


class ProcedureSerializer(procedures.ProcedureSerializer):
    health = serializers.SerializerMethodField()

    class Meta(procedures.ProcedureSerializer.Meta):
        fields = [*procedures.ProcedureSerializer.Meta.fields, "health"]

    @extend_schema_field(HealthSerializer)
    def get_health(self, procedure: Procedure) -> Any:
        return HealthSerializer(self._health_of_all[procedure.pk]).data

    @cached_property
    def _health_of_all(self) -> Any:
        shown: Any = self.root.instance
        return health.health_of([shown] if isinstance(shown, Procedure) else shown)


class ProcedureDetailSerializer(ProcedureSerializer, procedures.ProcedureDetailSerializer):
    class Meta(ProcedureSerializer.Meta):
        fields = [*procedures.ProcedureDetailSerializer.Meta.fields, "health"]


@extend_schema_view(create=extend_schema(responses={201: ProcedureDetailSerializer}))
class ProcedureViewSet(procedures.ProcedureViewSet):
    list_serializer_class = ProcedureSerializer
    serializer_class = ProcedureDetailSerializer

    @extend_schema(request=None)
    @action(detail=True, methods=["post"], url_path="accept-repairs")
    def accept_repairs(self, request: Request, pk: UUID) -> Response:
        """Accept, in one version, every open repair that has no conflict and no concern."""
        repairs.accept_all(self.member, self.get_object())
        return self.retrieve(request)
