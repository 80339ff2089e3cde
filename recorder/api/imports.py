import shutil
from tempfile import TemporaryFile
from typing import Any

from django.core.files import File
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core.errors import Invalid
from recorder.models import Import
from recorder.services.importing import start_import
from teams.api.base import TeamViewSet


class ImportSerializer(serializers.ModelSerializer[Import]):
    class Meta:
        model = Import
        fields = ["id", "progress", "problem", "recording", "created_at"]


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
            raise Invalid("Send the file as the request’s body, with its length.", field="body")
        with TemporaryFile() as file:
            shutil.copyfileobj(body, file)
            started = start_import(self.member, File(file), "The file")
        return Response(ImportSerializer(started).data, status=202)
