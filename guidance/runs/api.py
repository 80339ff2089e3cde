from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django_filters import BooleanFilter, CharFilter, FilterSet, UUIDFilter
from drf_spectacular.utils import extend_schema, extend_schema_field
from pydantic import RootModel
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from core.protocol.autopilot import WriteView
from core.protocol.run_view import OutputView
from guidance.engine.observations import Pressed
from guidance.runs.models import Execution, LogEntry, RunFile
from guidance.runs.services import effects, executions, files
from guidance.runs.services.compose_steps import outputs_of
from guidance.runs.services.replay import in_english
from guidance.runs.services.results import Results, as_json
from infra.api.fields import DocumentField
from infra.api.filters import Since
from infra.web.views import attachment
from teams.access import get_visible
from teams.api.base import TeamViewSet


class ExecutionSerializer(serializers.ModelSerializer[Execution]):
    procedure = serializers.UUIDField(source="version.procedure_id")
    version = serializers.IntegerField(
        source="version.number", allow_null=True, help_text="Null for a draft."
    )
    user = serializers.EmailField(source="user.email")
    outcomes = serializers.ListField(
        source="state.outcomes",
        child=serializers.CharField(),
        help_text="For each step so far: `verified`, `unchecked`, `skipped`, `omitted` or `assumed`.",
    )
    writes = serializers.SerializerMethodField()
    values = serializers.DictField(
        child=serializers.CharField(), help_text="The inputs and variables that are known so far."
    )

    class Meta:
        model = Execution
        fields = ["id", "procedure", "version", "user", "starter", "origin", "status", "is_verified"]
        fields += ["outcomes", "writes", "values", "created_at", "finished_at"]

    @extend_schema_field(serializers.ListField(child=DocumentField(WriteView)))
    def get_writes(self, execution: Execution) -> list[dict[str, Any]]:
        return [each.as_json() for each in effects.writes_of(execution.state)]


class LogEntrySerializer(serializers.ModelSerializer[LogEntry]):
    class Meta:
        model = LogEntry
        fields = ["seq", "engine_version", "step", "observation", "commands", "created_at"]

    def to_representation(self, instance: LogEntry) -> dict[str, Any]:
        data = super().to_representation(instance)
        return data | {name: in_english(data[name]) for name in ("observation", "commands")}


class OutputViews(RootModel[list[OutputView]]):
    pass


class ExecutionFilter(FilterSet):
    procedure = UUIDFilter("version__procedure")
    status = CharFilter()
    starter = CharFilter()
    user = CharFilter("user__email", "iexact")
    verified = BooleanFilter("is_verified")
    since = Since()


class ExecutionViewSet(TeamViewSet):
    queryset = Execution.objects.select_related("version", "user")
    serializer_class = ExecutionSerializer
    filterset_class = ExecutionFilter

    @extend_schema(responses=LogEntrySerializer(many=True), filters=False)
    @action(detail=True)
    def log(self, request: Request, pk: UUID) -> Response:
        return self.paginate(self.get_object().log.all(), LogEntrySerializer, "seq")

    @extend_schema(responses=OutputViews, filters=False)
    @action(detail=True, pagination_class=None)
    def outputs(self, request: Request, pk: UUID) -> Response:
        """List the texts that this run has composed."""
        return Response([each.as_json() for each in outputs_of(self.get_object())])

    @extend_schema(responses=Results)
    @action(detail=True)
    def results(self, request: Request, pk: UUID) -> Response:
        """Give the run's stated result, its loops' rows, the rows that it read, and its downloads."""
        return Response(as_json(self.get_object()))

    @extend_schema(responses={(200, "*/*"): bytes})
    @action(detail=True, url_path="tables/<str:key>/<slug:kind>")
    def table(self, request: Request, pk: UUID, key: str, kind: str) -> HttpResponse:
        """Give a table as `csv` or `xlsx`. The key `loop-rows` gives the loops' rows."""
        return attachment(*files.export_rows(self.get_object(), key, kind))

    @extend_schema(responses={(200, "*/*"): bytes})
    @action(detail=True, url_path="files/<uuid:file>")
    def file(self, request: Request, pk: UUID, file: UUID) -> HttpResponse:
        row = get_visible(RunFile, self.member, pk=file, execution=self.get_object())
        return attachment(row.name, files.read(row))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def stop(self, request: Request, pk: UUID) -> Response:
        execution = self.get_object()
        executions.report(execution, Pressed(button="stop"))
        return Response(self.get_serializer(execution).data)
