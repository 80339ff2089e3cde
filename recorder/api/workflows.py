from functools import cached_property
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django_filters import FilterSet, UUIDFilter
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from core.errors import NotFound
from core.messages import say
from core.screen.bindings import Binding, Slot
from infra.api.fields import DumpedField, TextField
from infra.web.views import attachment
from recorder.models import Correction, RawWorkflow, Recording, RefinedWorkflow
from recorder.services import corrections, undoing
from recorder.services.refinement import refine_again
from recorder.services.task_logs import export_tasks
from recorder.services.workflow_views import WorkflowView, build_views
from teams.api.base import TeamViewSet


class SourceField(serializers.UUIDField):
    def to_representation(self, value: Any) -> str:
        return str(value.pk)


class WorkflowStepSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    role = serializers.CharField(help_text="`usual`, `optional` or `variant`.")
    screen = serializers.CharField()
    action = serializers.CharField()
    binding = DumpedField(Binding)
    events = serializers.ListField(child=serializers.UUIDField())
    seconds = serializers.FloatField()
    needs_a_person = serializers.CharField(help_text="Why the autopilot would hand it over, if it would.")


class VariantSerializer(serializers.Serializer):
    sources = serializers.ListField(child=SourceField())
    added = WorkflowStepSerializer(many=True)
    left_out = WorkflowStepSerializer(many=True)


class WorkflowSerializer(serializers.Serializer):
    """A workflow. Its figures cover the whole team; the rest is from recordings that the token may see."""

    id = serializers.UUIDField(source="workflow.pk")
    name = serializers.CharField(source="workflow.name")
    description = serializers.CharField(source="workflow.description")
    worded_by_model = serializers.BooleanField(source="workflow.worded_by_model")
    count = serializers.IntegerField(source="workflow.count")
    people = serializers.IntegerField(source="workflow.people")
    total_seconds = serializers.FloatField(source="workflow.total_seconds")
    typical_seconds = serializers.FloatField(source="workflow.typical_seconds")
    automatable = serializers.FloatField(source="workflow.automatable", allow_null=True)
    created_at = serializers.DateTimeField(source="workflow.created_at")
    sources = serializers.ListField(child=SourceField())
    steps = WorkflowStepSerializer(many=True)
    inputs = serializers.ListField(child=DumpedField(Slot))
    variables = serializers.ListField(child=DumpedField(Slot))
    variants = VariantSerializer(many=True)

    def to_representation(self, instance: RefinedWorkflow) -> dict[str, Any]:
        return super().to_representation(self._views[instance.pk])

    @cached_property
    def _views(self) -> dict[UUID, WorkflowView]:
        shown: Any = self.root.instance
        recordings = Recording.objects.visible_to(self.context["request"].auth)
        views = build_views([shown] if isinstance(shown, RefinedWorkflow) else shown, recordings)
        return {each.workflow.pk: each for each in views}


class WorkflowNameSerializer(serializers.Serializer):
    name = TextField()


class OtherWorkflowSerializer(serializers.Serializer):
    workflow = serializers.UUIDField()


class SourcesSerializer(serializers.Serializer):
    sources = serializers.ListField(child=serializers.UUIDField(), allow_empty=False)


class WorkflowFilter(FilterSet):
    recording = UUIDFilter(method="performed_in")

    def performed_in(self, workflows: Any, name: str, recording: UUID) -> Any:
        sources = RawWorkflow.objects.visible_to(self.request.auth).filter(recording=recording)
        return workflows.filter(pk__in=sources.values("workflow"))


class WorkflowViewSet(TeamViewSet):
    queryset = RefinedWorkflow.objects.defer("profiles")
    serializer_class = WorkflowSerializer
    filterset_class = WorkflowFilter

    @extend_schema(responses={(200, "*/*"): bytes})
    @action(detail=False, url_path="export/<slug:kind>")
    def export(self, request: Request, kind: str) -> HttpResponse:
        """Give the tasks as an event log, in `xes` or `csv`."""
        return attachment(*export_tasks(self.member, kind))

    @extend_schema(request=WorkflowNameSerializer)
    def partial_update(self, request: Request, pk: UUID) -> Response:
        workflow = self.get_object()
        name = self.validated(WorkflowNameSerializer).get("name", workflow.name)
        corrections.rename(self.member, workflow, name)
        return self.retrieve(request)

    @extend_schema(request=OtherWorkflowSerializer)
    @action(detail=True, methods=["post"])
    def merge(self, request: Request, pk: UUID) -> Response:
        """Merge another workflow into this one, with its occurrences and procedures."""
        workflow = self.get_object()
        self.member.require_editor()
        other = self.get_queryset().filter(pk=self.validated(OtherWorkflowSerializer)["workflow"]).first()
        if other is None:
            raise NotFound(say("There is no workflow with this id."), field="workflow")
        corrections.merge_workflows(self.member, workflow, other)
        return self.retrieve(request)

    @extend_schema(request=OtherWorkflowSerializer)
    @action(detail=True, methods=["post"])
    def unmerge(self, request: Request, pk: UUID) -> Response:
        """Undo the merge of another workflow into this one, and answer with that workflow."""
        workflow = self.get_object()
        self.member.require_editor()
        other_id = self.validated(OtherWorkflowSerializer)["workflow"]
        other = corrections.undo_merge(self.member, workflow, other_id)
        return Response(self.get_serializer(other).data)

    @extend_schema(request=None, responses={202: None})
    @action(detail=True, methods=["post"])
    def refine(self, request: Request, pk: UUID) -> Response:
        """Merge and word the workflow's steps again, in the background."""
        refine_again(self.member, self.get_object())
        return Response(status=202)

    @extend_schema(request=SourcesSerializer, responses={201: WorkflowSerializer})
    @action(detail=True, methods=["post"])
    def separate(self, request: Request, pk: UUID) -> Response:
        """Move some of the workflow's raw workflows into a new workflow."""
        workflow = self.get_object()
        self.member.require_editor()
        new = corrections.separate(self.member, workflow, self.validated(SourcesSerializer)["sources"])
        return Response(self.get_serializer(new).data, status=201)


class CorrectionSerializer(serializers.ModelSerializer[Correction]):
    class Meta:
        model = Correction
        fields = ["id", "kind", "words", "recording", "created_at"]


class CorrectionViewSet(TeamViewSet):
    """The corrections that can still be undone, the latest first."""

    queryset = Correction.objects.all()
    serializer_class = CorrectionSerializer

    @extend_schema(request=None, responses={204: None})
    @action(detail=True, methods=["post"])
    def undo(self, request: Request, pk: UUID) -> Response:
        undoing.undo(self.member, self.get_object())
        return Response(status=204)
