from typing import Any
from uuid import UUID

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django_filters import FilterSet, UUIDFilter
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from core.api.fields import IMAGE, DocumentField, ModelSerializer
from core.api.views import TeamViewSet
from core.protocol.uploads import EventUpload, ScreenUpload
from core.screen.elements import Screen
from core.screen.events import Event
from recorder.images import read_data_url
from recorder.models import (
    RawWorkflow,
    RecordedEvent,
    RecordedScreen,
    Recording,
    RefinedStep,
    RefinedWorkflow,
)
from recorder.services import recordings
from recorder.services.descriptions import label_of, summary_of
from recorder.services.finalizing import finalize
from recorder.views import screenshot_response


class RecordingSerializer(ModelSerializer):
    author = serializers.EmailField(source="author.email", read_only=True)

    class Meta:
        model = Recording
        fields = ["id", "session_id", "author", "status", "created_at", "stopped_at"]
        read_only_fields = ["status", "stopped_at"]


class RecordedEventSerializer(serializers.ModelSerializer[RecordedEvent]):
    event = DocumentField(Event, source="data")
    summary = serializers.SerializerMethodField()
    screenshot = serializers.SerializerMethodField()
    screenshot_id = serializers.UUIDField(read_only=True, allow_null=True)

    class Meta:
        model = RecordedEvent
        fields = [
            "id",
            "event",
            "summary",
            "screenshot",
            "screenshot_id",
            "screen_before",
            "screen_after",
            "occurred_at",
        ]

    def get_summary(self, row: RecordedEvent) -> str:
        return summary_of(row)

    def get_screenshot(self, row: RecordedEvent) -> str | None:
        if row.screenshot_id is None:
            return None
        return reverse(
            "api:recording-screenshot", [row.recording_id, row.pk], request=self.context["request"]
        )


class ScreenReceiptSerializer(serializers.ModelSerializer[RecordedScreen]):
    screen_label = serializers.SerializerMethodField()

    class Meta:
        model = RecordedScreen
        fields = ["id", "screen_label"]

    def get_screen_label(self, row: RecordedScreen) -> str:
        return label_of(row)


class RecordedScreenSerializer(ScreenReceiptSerializer):
    screen = DocumentField(Screen, source="data")

    class Meta(ScreenReceiptSerializer.Meta):
        fields = [*ScreenReceiptSerializer.Meta.fields, "screen"]


class RawWorkflowSerializer(serializers.ModelSerializer[RawWorkflow]):
    class Meta:
        model = RawWorkflow
        fields = ["id", "events", "refined_workflows"]


class RefinedStepSerializer(serializers.ModelSerializer[RefinedStep]):
    class Meta:
        model = RefinedStep
        fields = ["screen", "action", "events"]


class WorkflowSerializer(serializers.ModelSerializer[RefinedWorkflow]):
    steps = RefinedStepSerializer(many=True)

    class Meta:
        model = RefinedWorkflow
        fields = [
            "id",
            "recording",
            "name",
            "description",
            "worded_by_model",
            "sources",
            "steps",
            "created_at",
        ]


class RecordingViewSet(mixins.CreateModelMixin, mixins.DestroyModelMixin, TeamViewSet):
    queryset = Recording.objects.select_related("author")
    serializer_class = RecordingSerializer
    filterset_fields = ["status", "session_id"]

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = recordings.start_recording(self.member, serializer.validated_data["session_id"])

    def perform_destroy(self, instance: Recording) -> None:
        recordings.delete_recording(instance)

    @extend_schema(responses=RecordedEventSerializer(many=True), filters=False)
    @action(detail=True)
    def events(self, request: Request, pk: UUID) -> Response:
        rows = self.get_object().events.select_related("screen_before", "screen_after")
        return self.page_of(rows, RecordedEventSerializer, "occurred_at", "seq", "created_at")

    @extend_schema(request=EventUpload, responses={201: RecordedEventSerializer})
    @events.mapping.post
    def add_event(self, request: Request, pk: UUID) -> Response:
        recording, upload = self.get_object(), EventUpload.read(request.data)
        picture = None if upload.screenshot is None else read_data_url(upload.screenshot)
        row = recordings.add_event(self.member, recording, upload.event, picture, upload.provenance)
        return Response(RecordedEventSerializer(row, context={"request": request}).data, status=201)

    @extend_schema(responses=IMAGE)
    @action(detail=True, url_path="events/<uuid:event>/screenshot")
    def screenshot(self, request: Request, pk: UUID, event: UUID) -> HttpResponseBase:
        return screenshot_response(get_object_or_404(self.get_object().events, pk=event).screenshot)

    @extend_schema(responses=RecordedScreenSerializer(many=True), filters=False)
    @action(detail=True)
    def screens(self, request: Request, pk: UUID) -> Response:
        return self.page_of(self.get_object().screens.all(), RecordedScreenSerializer, "created_at", "id")

    @extend_schema(request=ScreenUpload, responses={201: ScreenReceiptSerializer})
    @screens.mapping.post
    def add_screen(self, request: Request, pk: UUID) -> Response:
        row = recordings.add_screen(self.member, self.get_object(), ScreenUpload.read(request.data))
        return Response(ScreenReceiptSerializer(row).data, status=201)

    @extend_schema(responses=RawWorkflowSerializer(many=True), filters=False)
    @action(detail=True, url_path="raw-workflows")
    def raw_workflows(self, request: Request, pk: UUID) -> Response:
        rows = self.get_object().raw_workflows.prefetch_related("events", "refined_workflows")
        return self.page_of(rows, RawWorkflowSerializer, "position")

    @extend_schema(request=None, responses={202: RecordingSerializer})
    @action(detail=True, methods=["post"])
    def finalize(self, request: Request, pk: UUID) -> Response:
        """Its workflows are ready once its status is `finalized`."""
        return Response(RecordingSerializer(finalize(self.get_object())).data, status=202)


class WorkflowFilter(FilterSet):
    recording = UUIDFilter()


class WorkflowViewSet(TeamViewSet):
    queryset = RefinedWorkflow.objects.prefetch_related("sources", "steps__events")
    serializer_class = WorkflowSerializer
    filterset_class = WorkflowFilter
