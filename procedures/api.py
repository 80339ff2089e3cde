from typing import Any
from uuid import UUID

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django_filters import BooleanFilter, FilterSet, UUIDFilter
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from pydantic import RootModel
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from core.api.fields import IMAGE, DocumentField, DumpedField, ModelSerializer, TextField, VisibleField
from core.api.views import TeamViewSet
from core.errors import NotFound
from core.screen.bindings import Binding, Slot
from core.screen.conditions import Conditions
from core.screen.targets import Target
from procedures.file_views import export_response, import_uploads
from procedures.models import WRITTEN_KINDS, Answer, Procedure, Step, Version
from procedures.services import editing
from procedures.services.creation import create_procedure, relearn
from recorder.models import RefinedWorkflow
from recorder.views import screenshot_response


class ConditionList(RootModel[Conditions]):
    pass


class StepSerializer(ModelSerializer):
    id = serializers.UUIDField(source="key", read_only=True)
    target = DocumentField(Target, read_only=True, allow_null=True)
    destination = DocumentField(Target, read_only=True, allow_null=True)
    binding = DocumentField(Binding, read_only=True)
    preconditions = DocumentField(ConditionList, required=False)
    success_conditions = DocumentField(ConditionList, required=False)
    options = serializers.ListField(
        child=TextField(allow_blank=True), required=False, help_text="A question's answers."
    )
    only_if = DumpedField(Answer, required=False)
    screenshot = serializers.SerializerMethodField()
    screenshot_id = serializers.UUIDField(read_only=True, allow_null=True)

    class Meta:
        model = Step
        read_only_fields = ["kind", "included", "action", "value", "site", "url"]
        fields = [
            "id",
            "instruction",
            "example",
            "is_optional",
            "options",
            "only_if",
            "binding",
            *read_only_fields,
        ]
        fields += [
            "target",
            "destination",
            "preconditions",
            "success_conditions",
            "screenshot",
            "screenshot_id",
        ]

    def validate_only_if(self, data: object) -> Answer:
        return Answer.read(data)

    def get_screenshot(self, step: Step) -> str | None:
        if step.screenshot_id is None:
            return None
        arguments = [step.version.procedure_id, step.pk]
        return reverse("api:procedure-screenshot", arguments, request=self.context["request"])


class VersionSerializer(serializers.ModelSerializer[Version]):
    steps = StepSerializer(many=True)
    inputs = serializers.SerializerMethodField()

    class Meta:
        model = Version
        fields = ["number", "format", "title", "description", "phrases", "published_at", "inputs", "steps"]

    @extend_schema_field(serializers.ListField(child=DocumentField(Slot)))
    def get_inputs(self, version: Version) -> list[dict[str, Any]]:
        return [slot.as_json() for slot, _ in version.inputs]


class ProcedureSerializer(serializers.ModelSerializer[Procedure]):
    title = serializers.CharField(source="current.title")
    description = serializers.CharField(source="current.description")
    version = serializers.IntegerField(source="current.number", allow_null=True)

    class Meta:
        model = Procedure
        fields = ["id", "title", "description", "version", "site", "created_at"]


class ProcedureDetailSerializer(ProcedureSerializer):
    published = VersionSerializer(allow_null=True)
    draft = VersionSerializer(allow_null=True, help_text="Always null for the role `member`.")

    class Meta(ProcedureSerializer.Meta):
        fields = [*ProcedureSerializer.Meta.fields, "published", "draft"]

    def to_representation(self, instance: Procedure) -> dict[str, Any]:
        hidden = {} if self.context["request"].auth.can_edit else {"draft": None}
        return super().to_representation(instance) | hidden


class FilesSerializer(serializers.Serializer):
    files = serializers.ListField(child=serializers.FileField())


class ImportedSerializer(ProcedureSerializer):
    notes = serializers.ListField(
        source="import_notes", child=serializers.CharField(), help_text="What was not carried over."
    )

    class Meta(ProcedureSerializer.Meta):
        fields = [*ProcedureSerializer.Meta.fields, "notes"]


class NewProcedureSerializer(serializers.Serializer):
    workflow = serializers.UUIDField()


class DetailsSerializer(serializers.Serializer):
    title = TextField(required=False)
    description = TextField(required=False, allow_blank=True, max_length=2000)
    phrases = TextField(required=False, allow_blank=True, max_length=2000)


class NewStepSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(WRITTEN_KINDS)
    after = serializers.UUIDField(required=False, allow_null=True, help_text="Without it, it goes first.")
    instruction = TextField(required=False)
    options = serializers.ListField(child=TextField(allow_blank=True), required=False)
    included = VisibleField(queryset=Procedure.objects.all(), required=False)


class ProcedureFilter(FilterSet):
    site = UUIDFilter()
    published = BooleanFilter(lookup_expr="isnull", exclude=True)


class ProcedureViewSet(mixins.DestroyModelMixin, TeamViewSet):
    queryset = Procedure.objects.select_related("published", "draft")
    filterset_class = ProcedureFilter
    list_serializer_class: type[ProcedureSerializer] = ProcedureSerializer
    serializer_class: type[ProcedureSerializer] = ProcedureDetailSerializer

    def get_serializer_class(self) -> type[ProcedureSerializer]:
        return self.list_serializer_class if self.action == "list" else self.serializer_class

    @extend_schema(request=NewProcedureSerializer, responses={201: ProcedureDetailSerializer})
    def create(self, request: Request) -> Response:
        """Make a draft procedure of a refined workflow."""
        wanted = self.validated(NewProcedureSerializer)["workflow"]
        workflow = RefinedWorkflow.objects.visible_to(self.member).filter(pk=wanted).first()
        if workflow is None:
            raise NotFound("There is no workflow with this id.", field="workflow")
        return Response(self.get_serializer(create_procedure(self.member, workflow)).data, status=201)

    @extend_schema(request=DetailsSerializer)
    def partial_update(self, request: Request, pk: UUID) -> Response:
        """Change the draft's title, description or phrases."""
        procedure = self.get_object()
        editing.edit_details(self.member, procedure, **self.validated(DetailsSerializer))
        return Response(self.get_serializer(procedure).data)

    def perform_destroy(self, instance: Procedure) -> None:
        editing.delete_procedure(self.member, instance)

    @extend_schema(request=NewStepSerializer, responses={201: StepSerializer})
    @action(detail=True, methods=["post"])
    def steps(self, request: Request, pk: UUID) -> Response:
        """Add a note, a manual step, a question or another procedure to the draft."""
        procedure = self.get_object()
        self.member.require_editor()
        step = editing.add_step(self.member, procedure, **self.validated(NewStepSerializer))
        return Response(StepSerializer(step, context={"request": request}).data, status=201)

    @extend_schema(request=StepSerializer, responses=StepSerializer)
    @action(detail=True, methods=["patch"], url_path="steps/<uuid:step>")
    def step(self, request: Request, pk: UUID, step: UUID) -> Response:
        """Change a step in the draft."""
        procedure = self.get_object()
        edited = editing.edit_step(self.member, procedure, step, **self.validated(StepSerializer))
        return Response(StepSerializer(edited, context={"request": request}).data)

    @extend_schema(responses={204: None})
    @step.mapping.delete
    def delete_step(self, request: Request, pk: UUID, step: UUID) -> Response:
        editing.delete_step(self.member, self.get_object(), step)
        return Response(status=204)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def publish(self, request: Request, pk: UUID) -> Response:
        procedure = self.get_object()
        editing.publish(self.member, procedure)
        return Response(self.get_serializer(procedure).data)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def relearn(self, request: Request, pk: UUID) -> Response:
        """Give the draft its workflow's present steps and checks."""
        procedure = self.get_object()
        relearn(self.member, procedure)
        return Response(self.get_serializer(procedure).data)

    @extend_schema(responses=VersionSerializer(many=True), filters=False)
    @action(detail=True)
    def versions(self, request: Request, pk: UUID) -> Response:
        published = self.get_object().versions.exclude(number=None).prefetch_related("steps")
        return self.page_of(published, VersionSerializer, "-number")

    @extend_schema(responses={(200, "*/*"): OpenApiTypes.BINARY}, filters=False)
    @action(detail=True, url_path="export/<slug:kind>")
    def export(self, request: Request, pk: UUID, kind: str) -> HttpResponseBase:
        """As `markdown`, `html`, `pdf`, `docx`, `recorder`, `playwright` or `bundle`."""
        return export_response(self.member, self.get_object(), kind)

    @extend_schema(request=FilesSerializer, responses={201: ImportedSerializer(many=True)}, filters=False)
    @action(
        detail=False,
        methods=["post"],
        url_path="import",
        parser_classes=[MultiPartParser],
        pagination_class=None,
    )
    def import_(self, request: Request) -> Response:
        """Import all of the files, or none."""
        procedures = import_uploads(self.member, request.FILES.getlist("files"))
        return Response(ImportedSerializer(procedures, many=True).data, status=201)

    @extend_schema(responses=IMAGE)
    @action(detail=True, url_path="screenshots/<uuid:image>")
    def screenshot(self, request: Request, pk: UUID, image: UUID) -> HttpResponseBase:
        steps = Step.objects.visible_to(self.member).filter(version__procedure=self.get_object())
        return screenshot_response(get_object_or_404(steps, pk=image).screenshot)
