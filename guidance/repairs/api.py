from typing import Annotated, Any
from uuid import UUID

from django.http import HttpResponseBase
from django_filters import ChoiceFilter, FilterSet, UUIDFilter
from drf_spectacular.utils import extend_schema, extend_schema_field
from pydantic import Field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from core.documents import Document
from core.screen.targets import Target
from guidance.repairs.models import Confirmation, Repair
from guidance.repairs.services import repairs
from guidance.repairs.services.review_flags import review_flags_for
from infra.api.fields import IMAGE, DocumentField
from procedures.api.serializers import ConditionList
from recorder.views.recordings import screenshot_response
from teams.api.base import MemberView, TeamViewSet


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
    changes = serializers.ListField(source="english_sentences", child=serializers.CharField())
    conditions = serializers.ListField(
        child=DocumentField(ConditionList), help_text="Pairs of an old and a new address or confirmation."
    )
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
        fields += ["conditions", "created_at", "decided_at"]

    @extend_schema_field(ConcernSerializer(many=True))
    def get_concerns(self, repair: Any) -> Any:
        flags = review_flags_for(repair) if repair.standing == Repair.Status.OPEN else []
        return ConcernSerializer(flags, many=True).data

    def get_screenshot(self, repair: Repair) -> str | None:
        if repair.screenshot_id is None:
            return None
        return reverse("api:repair-screenshot", [repair.pk], request=self.context["request"])


class RepairFilter(FilterSet):
    procedure = UUIDFilter()
    status = ChoiceFilter("standing", choices=Repair.Status.choices)


class RepairViewSet(TeamViewSet):
    """Proposed repairs, for editors and owners."""

    queryset = Repair.objects.select_related("procedure", "step", "version")
    queryset = queryset.prefetch_related("confirmations__execution__user")
    serializer_class = RepairSerializer
    filterset_class = RepairFilter

    def paginate_queryset(self, queryset: Any) -> Any:
        Repair.load_current_steps(page := super().paginate_queryset(queryset) or [])
        return page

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
