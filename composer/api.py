from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from pydantic import RootModel
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from composer import services
from composer.examples import EXAMPLES
from composer.models import Template
from composer.text.outputs import Output, as_json
from composer.text.rendering import render
from infra.api.fields import DocumentField, ModelSerializer
from teams.api.base import IF_MATCH, TrashingViewSet

TEXTS = {"type": "object", "additionalProperties": {"type": "string"}, "description": "Markdown, by key."}


class OutputList(RootModel[list[Output]]):
    pass


class TemplateSerializer(ModelSerializer):
    outputs = DocumentField(OutputList)
    fingerprint = serializers.CharField(read_only=True)

    class Meta:
        model = Template
        fields = ["id", "name", "description", "format", "outputs", "fingerprint", "created_at", "updated_at"]


class ExampleSerializer(serializers.Serializer):
    name = serializers.CharField()
    description = serializers.CharField()
    outputs = DocumentField(OutputList)


class ContextSerializer(serializers.Serializer):
    context = serializers.DictField(default=dict, help_text="The data that references are read from.")  # type: ignore[assignment]
    language = serializers.CharField(
        default="",
        allow_blank=True,
        max_length=35,
        help_text="A code such as `de`. An output that has no translation for it gives its default.",
    )


class TemplateViewSet(TrashingViewSet):
    queryset = Template.objects.all()
    serializer_class = TemplateSerializer
    filterset_fields = ["name"]
    trash_services = services
    only_reads = False

    @extend_schema(responses={201: TemplateSerializer})
    def create(self, request: Request) -> Response:
        self.member.require_editor()
        template = services.save_template(self.member, None, **self.validated(TemplateSerializer))
        return Response(self.get_serializer(template).data, status=201)

    @extend_schema(parameters=[IF_MATCH])
    def partial_update(self, request: Request, pk: UUID) -> Response:
        """Change a template. An output without a key gets one from its label, so send the keys to keep."""
        template = self.get_object()
        saved = services.save_template(
            self.member, template, seen=self.if_match, **self.validated(TemplateSerializer)
        )
        return Response(self.get_serializer(saved).data)

    @extend_schema(request=ContextSerializer, responses={200: TEXTS})
    @action(detail=True, methods=["post"], url_path="render", url_name="render", only_reads=True)
    def render_(self, request: Request, pk: UUID) -> Response:
        outputs, asked = self.get_object().texts, self.validated(ContextSerializer)
        return Response(render(outputs, asked["context"], asked["language"]))

    @extend_schema(responses=ExampleSerializer(many=True), filters=False)
    @action(detail=False, pagination_class=None)
    def examples(self, request: Request) -> Response:
        """List the example templates. Each can be posted as a new template."""
        shown: list[Any] = [vars(each) | {"outputs": as_json(each.texts)} for each in EXAMPLES.values()]
        return Response(ExampleSerializer(shown, many=True).data)
