"""A procedure's wording in other languages."""

from uuid import UUID

from django.db import transaction
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from composer.text.plain import from_plain
from core import limits
from infra.web.views import attachment
from procedures.folder_limits import require_editor_of
from procedures.models import Procedure
from procedures.services import translating
from teams.access import get_visible
from teams.api.base import MemberView


class PairSerializer(serializers.Serializer):
    key = serializers.CharField(source="passage.key")
    place = serializers.CharField(source="passage.place")
    original = serializers.CharField(source="passage.text")
    text = serializers.CharField(source="latest.text", default=None, allow_null=True)
    status = serializers.ChoiceField(["automatic", "missing", "outdated", "waiting", "translated"])


class TextsSerializer(serializers.Serializer):
    texts = serializers.DictField(child=serializers.CharField(allow_blank=True), default=dict)
    approve = serializers.BooleanField(default=False, help_text="Also give readers those that are waiting.")


class _OfAProcedure(MemberView):
    def procedure(self, pk: UUID) -> Procedure:
        procedure = get_visible(Procedure, self.member, pk=pk)
        require_editor_of(self.member, procedure)
        return procedure


class TranslationView(_OfAProcedure):
    @extend_schema(responses=PairSerializer(many=True))
    def get(self, request: Request, pk: UUID, language: str) -> Response:
        return Response(PairSerializer(translating.pairs_of(self.procedure(pk), language), many=True).data)

    @extend_schema(request=TextsSerializer, responses=PairSerializer(many=True))
    def patch(self, request: Request, pk: UUID, language: str) -> Response:
        """Set translations by their keys. An empty text deletes one."""
        procedure, data = self.procedure(pk), self.validated(TextsSerializer)
        with transaction.atomic():
            documents = {key: from_plain(text) for key, text in data.get("texts", {}).items()}
            translating.save(self.member, procedure, language, documents)
            if data.get("approve"):
                translating.approve(self.member, procedure, language)
        return self.get(request, pk, language)


class XliffView(_OfAProcedure):
    @extend_schema(responses={(200, "*/*"): bytes})
    def get(self, request: Request, pk: UUID, language: str) -> HttpResponse:
        return attachment(
            f"{language}.xlf", translating.export_xliff(self.member, self.procedure(pk), language)
        )

    @extend_schema(
        request={"application/octet-stream": OpenApiTypes.BINARY}, responses=PairSerializer(many=True)
    )
    def put(self, request: Request, pk: UUID, language: str) -> Response:
        """Take the translations from the XLIFF file that is the body."""
        procedure = self.procedure(pk)
        translating.import_xliff(self.member, procedure, language, request.read(limits.BODY_BYTES + 1))
        return Response(PairSerializer(translating.pairs_of(procedure, language), many=True).data)
