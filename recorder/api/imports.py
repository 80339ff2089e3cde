import shutil
from tempfile import TemporaryFile
from typing import Any, get_args
from uuid import UUID

from django.core.files import File
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from core.errors import Conflict, Invalid
from core.messages import say
from core.screen.events import EventType
from infra.api.fields import DocumentField
from recorder.models import Import
from recorder.services.importing import confirm_columns, start_import
from recorder.ui_logs.columns import DateOrder, Mapping, Meaning, Preview
from teams.api.base import TeamViewSet


class ImportSerializer(serializers.ModelSerializer[Import]):
    preview = DocumentField(Preview, read_only=True, allow_null=True)
    awaits_columns = serializers.BooleanField(read_only=True)

    class Meta:
        model = Import
        fields = ["id", "progress", "problem", "recording", "preview", "awaits_columns", "created_at"]


class MappingSerializer(serializers.Serializer):
    columns = serializers.ListField(
        child=serializers.ChoiceField(get_args(Meaning), allow_blank=True), required=False
    )
    actions = serializers.DictField(child=serializers.ChoiceField(get_args(EventType)), required=False)
    date_order = serializers.ChoiceField(get_args(DateOrder), required=False, allow_blank=True)


class ImportViewSet(TeamViewSet):
    queryset = Import.objects.all()
    serializer_class = ImportSerializer

    @extend_schema(
        request={"application/octet-stream": OpenApiTypes.BINARY}, responses={202: ImportSerializer}
    )
    def create(self, request: Request) -> Response:
        """Import the file in the request's body. It is done once it has a `recording` or a `problem`."""
        body: Any = request.stream
        if body is None:
            raise Invalid(say("Send the file as the request’s body, with its length."), field="body")
        with TemporaryFile() as file:
            shutil.copyfileobj(body, file)
            started = start_import(self.member, File(file), "The file")
        return Response(ImportSerializer(started).data, status=202)

    @extend_schema(request=MappingSerializer, responses={202: ImportSerializer})
    @action(detail=True, methods=["post"])
    def confirm(self, request: Request, pk: UUID) -> Response:
        """Import a UI log with the mapping in its `preview`, or with these corrections to it."""
        started = self.get_object()
        if not started.awaits_columns:
            raise Conflict(say("This import is not waiting for its columns."))
        confirm_columns(started, Mapping.read(started.preview["mapping"] | self.validated(MappingSerializer)))
        return Response(ImportSerializer(started).data, status=202)
