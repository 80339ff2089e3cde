import base64
from typing import Any
from uuid import UUID

from babel import Locale, UnknownLocaleError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django_filters import CharFilter, FilterSet, UUIDFilter
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from automation.batches.models import Batch, BatchRow
from automation.batches.services import batches, inputs, results
from automation.batches.views import RESULTS, VERDICTS, results_response
from core import limits
from guidance.runs.services.run_views import build_run_view
from infra.api.fields import ModelSerializer, TextField, VisibleField
from infra.languages import words
from procedures.models import Procedure
from teams.api.base import TeamViewSet


class WordsField(serializers.CharField):
    """A sentence that the side panel shows. A program names no language, so it gets English."""

    def to_representation(self, value: str) -> str:
        return words(value)


class BatchRowSerializer(ModelSerializer):
    reason = WordsField(required=False, allow_blank=True, help_text="Why it is not done.")
    status = serializers.CharField(help_text=f"One of {', '.join(BatchRow.Status.values)}.")
    cells = serializers.ListField(source="texts", child=serializers.CharField())
    role = serializers.CharField(
        allow_null=True, help_text="`unit` or `total` if it seems not to be a record. `again` overrides this."
    )

    class Meta:
        model = BatchRow
        fields = ["number", "cells", "summary", "status", "reason", "role", "execution", "ended_at"]


class NeedSerializer(serializers.Serializer):
    key = serializers.CharField(source="slot.key")
    name = serializers.CharField(source="slot.label")
    kind = serializers.CharField(source="slot.kind", help_text="Only `text` can come from a column.")
    default = serializers.CharField(source="slot.default", allow_null=True)
    is_required = serializers.BooleanField()


class OpenRowSerializer(serializers.Serializer):
    number = serializers.IntegerField()
    execution = serializers.UUIDField(help_text="For `run.resume` on the socket.")
    start_url = serializers.CharField(allow_null=True, help_text="A page to load, if the run has none.")


class BatchSerializer(ModelSerializer):
    reason = WordsField(required=False, allow_blank=True, help_text="Why it has paused by itself.")
    title = serializers.CharField(source="procedure", help_text="The procedure’s title.")
    user = serializers.EmailField(source="user.email")
    status = serializers.CharField(help_text=f"One of {', '.join(Batch.Status.values)}.")
    counts = serializers.DictField(
        child=serializers.IntegerField(), help_text="The number of rows, by status."
    )

    class Meta:
        model = Batch
        fields = ["id", "procedure", "title", "name", "user", "origin", "status", "reason", "counts"]
        fields += ["created_at"]


class BatchDetailSerializer(BatchSerializer):
    header = serializers.ListField(child=serializers.CharField())
    notes = serializers.ListField(source="parsed_notes", child=WordsField())
    columns = serializers.DictField(child=serializers.IntegerField())
    unused_columns = serializers.ListField(child=serializers.CharField(), help_text="The columns’ names.")
    if_empty = serializers.DictField(child=serializers.CharField())
    inputs = serializers.SerializerMethodField()
    sample = serializers.SerializerMethodField(
        help_text="The rows that need attention, then the latest and the next."
    )
    open_row = serializers.SerializerMethodField()

    class Meta(BatchSerializer.Meta):
        fields = [*BatchSerializer.Meta.fields, "header", "notes", "columns", "inputs", "sample", "open_row"]
        fields += ["unused_columns", "if_empty", "skips_stuck_rows", "runs_repeats"]

    @extend_schema_field(NeedSerializer(many=True))
    def get_inputs(self, batch: Batch) -> Any:
        return NeedSerializer(inputs.input_specs(batch.procedure), many=True).data

    @extend_schema_field(BatchRowSerializer(many=True))
    def get_sample(self, batch: Batch) -> Any:
        return BatchRowSerializer(results.sample_of(batch), many=True).data

    @extend_schema_field(OpenRowSerializer(allow_null=True))
    def get_open_row(self, batch: Batch) -> Any:
        if not ((row := batches.open_row(batch)) and (run := row.execution)):
            return None
        start_url = None if run.screen_id else build_run_view(run).start_url
        return {"number": row.number, "execution": run.pk, "start_url": start_url}


class NewBatchSerializer(serializers.Serializer):
    procedure = VisibleField(queryset=Procedure.objects.in_use())
    name = TextField(max_length=limits.TEXT_CHARS, help_text="The file’s name.")
    content = TextField(allow_blank=True, help_text="A CSV or XLSX file, in base64.")
    locale = TextField(default="en-US", max_length=50, help_text="For a workbook’s dates and numbers.")
    origin = TextField(required=False, max_length=300, help_text="Which of the site’s origins to work on.")

    def validate_content(self, text: str) -> bytes:
        try:
            return base64.b64decode("".join(text.split()), validate=True)
        except ValueError:
            raise serializers.ValidationError(_("This is not base64.")) from None

    def validate_locale(self, name: str) -> Locale:
        try:
            return Locale.parse(name.replace("-", "_"))
        except (UnknownLocaleError, ValueError):
            raise serializers.ValidationError(_("Give a language such as en-GB.")) from None


class BatchChoicesSerializer(serializers.Serializer):
    columns = serializers.DictField(
        child=serializers.IntegerField(min_value=0), help_text="Each input’s column, from 0, by key."
    )
    if_empty = serializers.DictField(
        child=serializers.ChoiceField([inputs.USE_DEFAULT]),
        required=False,
        help_text="By input key: `default` uses the default for an empty cell or a missing column.",
    )
    skips_stuck_rows = serializers.BooleanField()
    runs_repeats = serializers.BooleanField()


class BrowserSerializer(serializers.Serializer):
    client = TextField(max_length=200, help_text="As in the socket’s hello.")


class BatchStartSerializer(BrowserSerializer):
    has_page = serializers.BooleanField(default=False, help_text="The open row’s page is still there.")


class BatchPauseSerializer(serializers.Serializer):
    reason = TextField(default="", allow_blank=True, max_length=limits.TEXT_CHARS)


class BatchApprovalSerializer(serializers.Serializer):
    approval = TextField(max_length=200, help_text="The id of the approval that the open row awaits.")


class RowVerdictSerializer(serializers.Serializer):
    verdict = serializers.ChoiceField(VERDICTS)


class BatchFilter(FilterSet):
    procedure = UUIDFilter()
    status = CharFilter()
    user = CharFilter("user__email", "iexact")


class BatchViewSet(TeamViewSet):
    """Batches: one run of a procedure for each row of a file. A client calls `next` to run each row."""

    queryset = Batch.objects.with_counts()
    filterset_class = BatchFilter

    def get_serializer_class(self) -> type[BatchSerializer]:
        return BatchSerializer if self.action == "list" else BatchDetailSerializer

    @extend_schema(request=NewBatchSerializer, responses={201: BatchDetailSerializer})
    def create(self, request: Request) -> Response:
        return self._respond(batches.create(self.member, **self.validated(NewBatchSerializer)).pk, status=201)

    @extend_schema(request=BatchChoicesSerializer)
    def partial_update(self, request: Request, pk: UUID) -> Response:
        batches.edit(self.member, self._own_batch(), **self.validated(BatchChoicesSerializer))
        return self._respond(pk)

    def destroy(self, request: Request, pk: UUID) -> Response:
        batches.delete(self.member, self.get_object())
        return Response(status=204)

    @extend_schema(request=BatchStartSerializer)
    @action(detail=True, methods=["post"])
    def start(self, request: Request, pk: UUID) -> Response:
        """Start or resume the batch."""
        batch, wanted = self._own_batch(), self.validated(BatchStartSerializer)
        batches.start(self.member, batch, wanted["client"], has_page=wanted["has_page"])
        return self._respond(pk)

    @extend_schema(request=BrowserSerializer)
    @action(detail=True, methods=["post"])
    def next(self, request: Request, pk: UUID) -> Response:
        """Begin the next row, unless one is open."""
        batches.advance(self.member, self._own_batch(), self.validated(BrowserSerializer)["client"])
        return self._respond(pk)

    @extend_schema(request=BatchPauseSerializer)
    @action(detail=True, methods=["post"])
    def pause(self, request: Request, pk: UUID) -> Response:
        batches.pause(self.member, self._own_batch(), **self.validated(BatchPauseSerializer))
        return self._respond(pk)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def stop(self, request: Request, pk: UUID) -> Response:
        batches.stop(self.member, self.get_object())
        return self._respond(pk)

    @extend_schema(request=BatchApprovalSerializer)
    @action(detail=True, methods=["post"])
    def approve(self, request: Request, pk: UUID) -> Response:
        """Approve the step that the open row asks about, for all rows."""
        batches.approve_all(self.member, self._own_batch(), **self.validated(BatchApprovalSerializer))
        return self._respond(pk)

    @extend_schema(responses=BatchRowSerializer(many=True), filters=False)
    @action(detail=True)
    def rows(self, request: Request, pk: UUID) -> Response:
        return self.paginate(self.get_object().rows.all(), BatchRowSerializer, "number")

    @extend_schema(request=RowVerdictSerializer)
    @action(detail=True, methods=["post"], url_path="rows/<int:number>/settle")
    def settle(self, request: Request, pk: UUID, number: int) -> Response:
        """Skip a row, say that it was done, or have it run again."""
        row = get_object_or_404(self._own_batch().rows, number=number)
        batches.settle(self.member, row, **self.validated(RowVerdictSerializer))
        return self._respond(pk)

    @extend_schema(
        parameters=[OpenApiParameter("as", enum=list(RESULTS), default="csv")],
        responses={(200, media_type): OpenApiTypes.BINARY for _write, media_type in RESULTS.values()},
    )
    @action(detail=True)
    def results(self, request: Request, pk: UUID) -> HttpResponse:
        return results_response(self.get_object(), request.query_params.get("as", "csv"))

    def _own_batch(self) -> Batch:
        batch: Batch = self.get_object()
        batches.require_own(self.member, batch)
        return batch

    def _respond(self, pk: UUID, status: int = 200) -> Response:
        batch = get_object_or_404(self.get_queryset(), pk=pk)
        return Response(self.get_serializer(batch).data, status=status)
