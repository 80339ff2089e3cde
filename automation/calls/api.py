from typing import Any, get_args
from uuid import UUID

from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from automation.batches.models import Batch
from automation.calls.models import RunSchedule
from automation.calls.services import run_schedules, server_runs, tools
from automation.schedules.api import TimeOfDayField
from guidance.runs import api as runs
from guidance.runs.models import Execution, Tool
from guidance.runs.services.results import RunOutcome
from infra.api.fields import ModelSerializer, TextField, VisibleField
from procedures.models import Procedure
from teams.access import get_visible
from teams.api.base import MemberView, TeamViewSet
from teams.models import Role

IDEMPOTENCY_KEY = OpenApiParameter(
    "Idempotency-Key",
    str,
    OpenApiParameter.HEADER,
    description="A request with the same key starts no other run.",
)
INPUTS = "By key: a text, a number, true or false, a list, or a file as `{name, content}` in Base64."


class ExecutionSerializer(runs.ExecutionSerializer):
    outcome = serializers.SerializerMethodField()
    reason = serializers.CharField(
        source="on_server.reason",
        allow_null=True,
        help_text="For a run on the server: why it is not verified.",
    )

    class Meta(runs.ExecutionSerializer.Meta):
        fields = [*runs.ExecutionSerializer.Meta.fields, "outcome", "reason"]

    @extend_schema_field(serializers.ChoiceField(get_args(RunOutcome)))
    def get_outcome(self, execution: Execution) -> str:
        return server_runs.outcome_of(execution)


class CallSerializer(serializers.Serializer):
    procedure = VisibleField(queryset=Procedure.objects.all())
    inputs = serializers.DictField(
        child=serializers.JSONField(allow_null=True), required=False, help_text=INPUTS
    )
    approve = serializers.BooleanField(required=False, help_text="Otherwise it waits at its first write.")
    origin = TextField(required=False, max_length=300, help_text="One of the site’s, or of its schedules.")


class ExecutionViewSet(runs.ExecutionViewSet):
    """Runs. A client with a browser starts one over the socket."""

    queryset = Execution.objects.select_related("version", "user", "on_server")
    serializer_class = ExecutionSerializer

    @extend_schema(request=CallSerializer, responses={201: ExecutionSerializer}, parameters=[IDEMPOTENCY_KEY])
    def create(self, request: Request) -> Response:
        """Start a run in a browser on the server."""
        key = request.headers.get("Idempotency-Key", "").strip()
        run = server_runs.start(self.member, key=key, **self.validated(CallSerializer))
        return Response(self.get_serializer(run.execution).data, status=201)


class RunScheduleSerializer(ModelSerializer):
    procedure = VisibleField(queryset=Procedure.objects.all(), required=False)
    batch = VisibleField(queryset=Batch.objects.all(), required=False, allow_null=True)
    user = serializers.EmailField(source="member.user.email", read_only=True)
    at = TimeOfDayField(required=False, help_text="In the server’s time zone. Hourly uses only minutes.")
    inputs = serializers.DictField(child=serializers.JSONField(allow_null=True), required=False)

    class Meta:
        model = RunSchedule
        fields = [
            "id",
            "procedure",
            "batch",
            "user",
            "origin",
            "every",
            "at",
            "next_at",
            "inputs",
            "approves",
        ]
        fields += ["repeats_rows", "problem", "created_at"]


class RunScheduleViewSet(
    mixins.CreateModelMixin, mixins.UpdateModelMixin, mixins.DestroyModelMixin, TeamViewSet
):
    """Procedures and batches that the server runs at set times."""

    queryset = RunSchedule.objects.select_related("member__user")
    serializer_class = RunScheduleSerializer

    def get_serializer(self, *args: Any, **kwargs: Any) -> Any:
        if "data" in kwargs:
            self.member.require_editor()
        return super().get_serializer(*args, **kwargs)

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = run_schedules.save(
            self.member, serializer.instance, **serializer.validated_data
        )

    perform_update = perform_create

    def perform_destroy(self, instance: RunSchedule) -> None:
        run_schedules.delete(self.member, instance)

    @extend_schema(request=None, responses={202: ExecutionSerializer})
    @action(detail=True, methods=["post"])
    def run(self, request: Request, pk: UUID) -> Response:
        """Start a run now. If one is under way, return that one."""
        run = run_schedules.run_now(self.member, self.get_object())
        return Response(ExecutionSerializer(run.execution).data, status=202)


class ToolSerializer(serializers.Serializer):
    role = serializers.ChoiceField(
        Role.choices, allow_null=True, help_text="The lowest whose tokens have it."
    )
    approves = serializers.BooleanField(required=False, help_text="It changes data without asking a person.")


class ToolView(MemberView):
    @extend_schema(responses=ToolSerializer)
    def get(self, request: Request, pk: UUID) -> Response:
        tool = Tool.objects.filter(procedure=get_visible(Procedure, self.member, pk=pk))
        return Response(tool.values("role", "approves").first() or {"role": None, "approves": False})

    @extend_schema(request=ToolSerializer, responses=ToolSerializer)
    def put(self, request: Request, pk: UUID) -> Response:
        """Allow agents to run the procedure over MCP."""
        procedure = get_visible(Procedure, self.member, pk=pk)
        self.member.require_owner()
        tools.allow(self.member, procedure, **self.validated(ToolSerializer))
        return self.get(request, pk)
