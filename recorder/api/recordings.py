from typing import Any, get_args
from uuid import UUID

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django_filters import CharFilter, FilterSet
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from core.errors import Refusal
from core.protocol.uploads import (
    ClientKind,
    ClipUpload,
    EchoUpload,
    EffectsUpload,
    EventUpload,
    Footage,
    ResultUpload,
    ScreenUpload,
    UploadBatch,
)
from core.screen.elements import Screen
from core.screen.events import Event, Limitation
from core.screen.targets import OcrAnchor
from infra.api.fields import IMAGE, DocumentField, ModelSerializer
from infra.api.filters import Since
from infra.languages import words
from recorder.images import read_data_url
from recorder.models import Clip, RawWorkflow, RecordedEvent, RecordedScreen, Recording, RecordingClient
from recorder.services import corrections, recording_clients, recordings, trash
from recorder.services.descriptions import label_of, summary_of
from recorder.services.finalizing import finalize
from recorder.views.files import export_response
from recorder.views.recordings import screenshot_response
from recorder.views.videos import clip_response
from teams.api.base import TrashingViewSet


class PartySerializer(serializers.ModelSerializer[RecordingClient]):
    class Meta:
        model = RecordingClient
        fields = ["kind", "has_finished"]


class RecordingSerializer(ModelSerializer):
    author = serializers.EmailField(source="author.email", read_only=True)
    party = serializers.ChoiceField(
        get_args(ClientKind),
        write_only=True,
        required=False,
        help_text="The kind of client. It joins a recording that the person's other client is making.",
    )
    parties = PartySerializer(many=True, read_only=True)
    limitations = serializers.ListField(
        child=DocumentField(Limitation), source="plain_limitations", read_only=True
    )

    class Meta:
        model = Recording
        fields = ["id", "session_id", "author", "status", "progress", "is_shared", "created_at", "stopped_at"]
        fields += ["party", "parties", "limitations"]
        read_only_fields = ["status", "progress", "is_shared", "stopped_at"]


class RecordedEventSerializer(serializers.ModelSerializer[RecordedEvent]):
    event = DocumentField(Event, source="data")
    summary = serializers.SerializerMethodField()
    screenshot = serializers.SerializerMethodField()
    screenshot_id = serializers.UUIDField(read_only=True, allow_null=True)

    class Meta:
        model = RecordedEvent
        fields = ["id", "event", "summary", "screenshot", "screenshot_id", "screen_before", "screen_after"]
        fields += ["occurred_at"]

    def get_summary(self, row: RecordedEvent) -> str:
        return summary_of(row)

    def get_screenshot(self, row: RecordedEvent) -> str | None:
        if row.screenshot_id is None:
            return None
        ids = [row.recording_id, row.pk]
        return reverse("api:recording-screenshot", ids, request=self.context["request"])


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
        fields = ["id", "events", "workflow", "seconds"]


class BatchReceiptSerializer(serializers.Serializer):
    summaries = serializers.DictField(child=serializers.CharField(), help_text="Each event's, by its id.")


class SharingSerializer(serializers.Serializer):
    is_shared = serializers.BooleanField()


class FinishingSerializer(serializers.Serializer):
    party = serializers.ChoiceField(
        get_args(ClientKind), required=False, help_text="Finish only this client. The last one finalizes it."
    )


class ClipSerializer(serializers.ModelSerializer[Clip]):
    footage = DocumentField(Footage, source="data")
    anchors = serializers.DictField(
        child=DocumentField(OcrAnchor), allow_null=True, help_text="By event id. Null until OCR has run."
    )

    class Meta:
        model = Clip
        fields = ["id", "footage", "anchors"]


class RecordingFilter(FilterSet):
    author = CharFilter("author__email", "iexact")
    since = Since()

    class Meta:
        model = Recording
        fields = ["status", "session_id", "is_shared"]


class RecordingViewSet(mixins.CreateModelMixin, TrashingViewSet):
    queryset = Recording.objects.select_related("author").prefetch_related("parties")
    serializer_class = RecordingSerializer
    filterset_class = RecordingFilter
    trash_services = trash

    def perform_create(self, serializer: Any) -> None:
        session, kind = serializer.validated_data["session_id"], serializer.validated_data.get("party")
        if kind:
            serializer.instance = recording_clients.join(self.member, session, kind)
        else:
            serializer.instance = recordings.start_recording(self.member, session)

    @extend_schema(request=SharingSerializer)
    def partial_update(self, request: Request, pk: UUID) -> Response:
        """Share the recording with the team's members, or stop sharing it."""
        recording = self.get_object()
        is_shared = self.validated(SharingSerializer).get("is_shared", recording.is_shared)
        recordings.share_recording(self.member, recording, is_shared)
        return Response(RecordingSerializer(recording).data)

    @extend_schema(responses=RecordedEventSerializer(many=True), filters=False)
    @action(detail=True)
    def events(self, request: Request, pk: UUID) -> Response:
        rows = self.get_object().events.select_related("screen_before", "screen_after")
        return self.paginate(rows, RecordedEventSerializer, "sitting", "occurred_at", "seq", "created_at")

    @extend_schema(request=EventUpload, responses={201: RecordedEventSerializer})
    @events.mapping.post
    def add_event(self, request: Request, pk: UUID) -> Response:
        row = self._add_event(self.get_object(), EventUpload.read(request.data))
        stored = RecordedEventSerializer(row, context={"request": request}).data
        return Response({**stored, "summary": words(stored["summary"])}, status=201)

    @extend_schema(request=UploadBatch, responses=BatchReceiptSerializer)
    @action(detail=True, methods=["post"])
    def uploads(self, request: Request, pk: UUID) -> Response:
        """Add several events, screens and effects. If one is refused, those before it stay stored."""
        recording, summaries = self.get_object(), {}
        for at, upload in enumerate(UploadBatch.read(request.data).uploads):
            try:
                if isinstance(upload, EventUpload):
                    summaries[upload.event.id or ""] = words(summary_of(self._add_event(recording, upload)))
                elif isinstance(upload, ScreenUpload):
                    recordings.add_screen(self.member, recording, upload)
                else:
                    recordings.add_effects(self.member, recording, upload)
            except Refusal as refusal:
                field = ".".join(filter(None, [f"uploads[{at}]", refusal.field]))
                raise type(refusal)(refusal.message, field=field) from None
        return Response({"summaries": summaries})

    @extend_schema(responses=IMAGE)
    @action(detail=True, url_path="events/<uuid:event>/screenshot")
    def screenshot(self, request: Request, pk: UUID, event: UUID) -> HttpResponseBase:
        return screenshot_response(self._event(event).screenshot)

    @extend_schema(responses=RecordedScreenSerializer(many=True), filters=False)
    @action(detail=True)
    def screens(self, request: Request, pk: UUID) -> Response:
        return self.paginate(self.get_object().screens.all(), RecordedScreenSerializer, "created_at", "id")

    @extend_schema(request=ScreenUpload, responses={201: ScreenReceiptSerializer})
    @screens.mapping.post
    def add_screen(self, request: Request, pk: UUID) -> Response:
        row = recordings.add_screen(self.member, self.get_object(), ScreenUpload.read(request.data))
        return Response(ScreenReceiptSerializer(row).data, status=201)

    @extend_schema(responses=RawWorkflowSerializer(many=True), filters=False)
    @action(detail=True, url_path="raw-workflows")
    def raw_workflows(self, request: Request, pk: UUID) -> Response:
        rows = self.get_object().raw_workflows.prefetch_related("events")
        return self.paginate(rows, RawWorkflowSerializer, "position")

    @extend_schema(request=EffectsUpload, responses=RecordingSerializer)
    @action(detail=True, methods=["post"])
    def effects(self, request: Request, pk: UUID) -> Response:
        """Add what the app did in answer to events that have been sent. Unknown ids are ignored."""
        recordings.add_effects(self.member, recording := self.get_object(), EffectsUpload.read(request.data))
        return Response(self.get_serializer(recording).data)

    @extend_schema(request=ResultUpload, responses=RecordingSerializer)
    @action(detail=True, methods=["post"])
    def result(self, request: Request, pk: UUID) -> Response:
        """Add a screenshot of the page that the last event led to. A guide ends with it."""
        recording, upload = self.get_object(), ResultUpload.read(request.data)
        recordings.add_result(self.member, recording, read_data_url(upload.screenshot), upload.provenance)
        return Response(self.get_serializer(recording).data)

    @extend_schema(request=EchoUpload, responses={204: None})
    @action(detail=True, methods=["post"])
    def echoes(self, request: Request, pk: UUID) -> Response:
        recordings.add_echo(self.member, self.get_object(), EchoUpload.read(request.data))
        return Response(status=204)

    @extend_schema(request=Limitation, responses={204: None})
    @action(detail=True, methods=["post"])
    def limitations(self, request: Request, pk: UUID) -> Response:
        """Report why the recording lacks something other than an event, such as its video."""
        recordings.add_limitation(self.member, self.get_object(), Limitation.read(request.data))
        return Response(status=204)

    @extend_schema(responses=ClipSerializer(many=True), filters=False)
    @action(detail=True)
    def clips(self, request: Request, pk: UUID) -> Response:
        return self.paginate(self.get_object().clips.all(), ClipSerializer, "started_at", "id")

    @extend_schema(request=ClipUpload, responses={201: ClipSerializer})
    @clips.mapping.post
    def add_clip(self, request: Request, pk: UUID) -> Response:
        clip = recordings.add_clip(self.member, self.get_object(), ClipUpload.read(request.data))
        return Response(ClipSerializer(clip).data, status=201)

    @extend_schema(responses={(200, "video/webm"): OpenApiTypes.BINARY})
    @action(detail=True, url_path="clips/<uuid:clip>/video")
    def video(self, request: Request, pk: UUID, clip: UUID) -> HttpResponseBase:
        return clip_response(get_object_or_404(self.get_object().clips, pk=clip))

    @extend_schema(request=FinishingSerializer, responses={202: RecordingSerializer})
    @action(detail=True, methods=["post"])
    def finalize(self, request: Request, pk: UUID) -> Response:
        """Stop the recording. Its workflows are ready once its status is `finalized`."""
        recording, kind = self.get_object(), self.validated(FinishingSerializer).get("party")
        member = self.member
        recording = recording_clients.finish(member, recording, kind) if kind else finalize(member, recording)
        return Response(RecordingSerializer(recording).data, status=202)

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    @action(detail=True)
    def export(self, request: Request, pk: UUID) -> HttpResponseBase:
        """Download a zip with `events.ndjson`, the screenshots and the screens."""
        return export_response(self.member, self.get_object())

    @extend_schema(request=None, responses={204: None})
    @action(detail=True, methods=["post"], url_path="events/<uuid:event>/split")
    def split(self, request: Request, pk: UUID, event: UUID) -> Response:
        """Begin a new raw workflow with this event."""
        corrections.split(self.member, self._event(event))
        return Response(status=204)

    @extend_schema(request=None, responses={204: None})
    @action(detail=True, methods=["post"], url_path="events/<uuid:event>/join")
    def join(self, request: Request, pk: UUID, event: UUID) -> Response:
        """Join the raw workflow that begins with this event to the one before it."""
        corrections.join(self.member, self._event(event))
        return Response(status=204)

    @extend_schema(request=None, responses={204: None})
    @action(detail=True, methods=["post"], url_path="events/<uuid:event>/adopt")
    def adopt(self, request: Request, pk: UUID, event: UUID) -> Response:
        """Make a raw workflow of the events from this one up to the next raw workflow."""
        corrections.adopt(self.member, self._event(event))
        return Response(status=204)

    def _add_event(self, recording: Recording, upload: EventUpload) -> RecordedEvent:
        picture = None if upload.screenshot is None else read_data_url(upload.screenshot)
        return recordings.add_event(self.member, recording, upload.event, picture, upload.provenance)

    def _event(self, event: UUID) -> RecordedEvent:
        found: RecordedEvent = get_object_or_404(self.get_object().events, pk=event)
        return found
