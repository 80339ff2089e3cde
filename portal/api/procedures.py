from typing import Any
from uuid import UUID

from django.db.models import prefetch_related_objects
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from core.errors import Invalid, NotFound
from core.messages import say
from guidance.repairs.services import repairs
from guidance.runs.services.usage import usage_of
from infra.api.fields import IMAGE
from portal.api.serializers import (
    ImportedSerializer,
    ProcedureDetailSerializer,
    ProcedureSerializer,
    UsageSerializer,
)
from portal.filters import ProcedureFilter
from procedures.api import serializers
from procedures.api.collections import EXPORTED
from procedures.api.drafts import DraftViewSet
from procedures.models import Procedure, Step
from procedures.services import library, publishing
from procedures.services.creation import create_empty, create_procedure
from procedures.services.importing import import_files
from procedures.services.version_diff import compare
from procedures.views.access import get_draft, get_version
from procedures.views.exports import export_response
from recorder.models import RefinedWorkflow
from recorder.views.recordings import screenshot_response
from teams.api.base import TrashingViewSet


class ProcedureViewSet(DraftViewSet, TrashingViewSet):
    queryset = Procedure.objects.select_related("published", "draft", "owner").prefetch_related("tags")
    filterset_class = ProcedureFilter
    trash_services = publishing

    def get_serializer_class(self) -> Any:
        return ProcedureSerializer if self.action == "list" else ProcedureDetailSerializer

    @extend_schema(request=serializers.NewProcedureSerializer, responses={201: ProcedureDetailSerializer})
    def create(self, request: Request) -> Response:
        """Create a draft procedure from a refined workflow, or an empty one with a title."""
        wanted = self.validated(serializers.NewProcedureSerializer)
        if not wanted:
            raise Invalid(say("Give a workflow, or a title for an empty draft."), field="workflow")
        if "workflow" not in wanted:
            return Response(self.get_serializer(create_empty(self.member, wanted["title"])).data, status=201)
        workflow = RefinedWorkflow.objects.visible_to(self.member).filter(pk=wanted["workflow"]).first()
        if workflow is None:
            raise NotFound(say("There is no workflow with this id."), field="workflow")
        return Response(self.get_serializer(create_procedure(self.member, workflow)).data, status=201)

    @extend_schema(request=serializers.PlacementSerializer)
    @action(detail=True, methods=["patch"])
    def organise(self, request: Request, pk: UUID) -> Response:
        """Change the procedure's folder, tags or owner."""
        with self.editing() as procedure:
            tags = list(map(str, procedure.tags.all()))
            now: dict[str, Any] = {"folder": procedure.folder, "tags": tags, "owner": None}
            library.organise(self.member, procedure, **now | self.validated(serializers.PlacementSerializer))
        return self.retrieve(request)

    @extend_schema(request=None, responses={204: None})
    @action(detail=True, methods=["put", "delete"])
    def favourite(self, request: Request, pk: UUID) -> Response:
        library.set_favourite(self.member, self.get_object(), request.method == "PUT")
        return Response(status=204)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def archive(self, request: Request, pk: UUID) -> Response:
        return self.change(publishing.archive)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def unarchive(self, request: Request, pk: UUID) -> Response:
        return self.change(publishing.unarchive)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"], url_path="accept-repairs")
    def accept_repairs(self, request: Request, pk: UUID) -> Response:
        """Accept, in one version, every open repair that has no conflict and is not flagged for review."""
        return self.change(repairs.accept_all)

    @extend_schema(responses=serializers.VersionSerializer(many=True), filters=False)
    @action(detail=True)
    def versions(self, request: Request, pk: UUID) -> Response:
        published = self.get_object().versions.exclude(number=None).prefetch_related("steps")
        return self.paginate(published, serializers.VersionSerializer, "-number")

    @extend_schema(responses=serializers.ComparisonSerializer)
    @action(detail=True, url_path="versions/<int:number>/compare/<int:other>")
    def comparison(self, request: Request, pk: UUID, number: int, other: int) -> Response:
        """List what changed from the first version to the other."""
        procedure = self.get_object()
        found = compare(get_version(procedure, number), get_version(procedure, other))
        return Response(serializers.ComparisonSerializer(found, context=self.get_serializer_context()).data)

    @extend_schema(responses=UsageSerializer)
    @action(detail=True)
    def usage(self, request: Request, pk: UUID) -> Response:
        """Show how the procedure's latest runs went, step by step. For editors."""
        procedure = self.get_object()
        self.member.require_editor()
        return Response(UsageSerializer(usage_of(procedure)).data)

    @extend_schema(responses=EXPORTED, filters=False, operation_id="procedures_draft_export")
    @action(detail=True, url_path="draft/export/<slug:kind>")
    def draft_export(self, request: Request, pk: UUID, kind: str) -> HttpResponseBase:
        """Export the draft. For editors."""
        return export_response(self.member, get_draft(self.member, self.get_object()), kind)

    @extend_schema(responses=EXPORTED, filters=False)
    @action(detail=True, url_path="export/<slug:kind>")
    def export(self, request: Request, pk: UUID, kind: str) -> HttpResponseBase:
        """Export as `markdown`, `html`, `pdf`, `docx`, `recorder`, `playwright` or `bundle`.

        `mp4`, `gif` and `vtt` answer 202 with their progress until a job has made them. Ask again.
        """
        return export_response(self.member, self.get_object().current, kind)

    @extend_schema(responses=EXPORTED, filters=False, operation_id="procedures_versions_export")
    @action(detail=True, url_path="versions/<int:number>/export/<slug:kind>")
    def version_export(self, request: Request, pk: UUID, number: int, kind: str) -> HttpResponseBase:
        return export_response(self.member, get_version(self.get_object(), number), kind)

    @extend_schema(
        request=serializers.FilesSerializer, responses={201: ImportedSerializer(many=True)}, filters=False
    )
    @action(
        detail=False,
        methods=["post"],
        url_path="import",
        parser_classes=[MultiPartParser],
        pagination_class=None,
    )
    def import_(self, request: Request) -> Response:
        """Import all of the files, or none."""
        uploads: list[Any] = request.FILES.getlist("files")
        procedures = import_files(self.member, [(each.name, each) for each in uploads])
        prefetch_related_objects(procedures, "tags")
        return Response(ImportedSerializer(procedures, many=True).data, status=201)

    @extend_schema(responses=IMAGE)
    @action(detail=True, url_path="screenshots/<uuid:image>")
    def screenshot(self, request: Request, pk: UUID, image: UUID) -> HttpResponseBase:
        steps = Step.objects.visible_to(self.member).filter(version__procedure=self.get_object())
        return screenshot_response(get_object_or_404(steps, pk=image).screenshot)
