"""Three routes for clients that know only URLs, coordinates and screenshots."""

import hashlib
from typing import Literal

from django.db.models import Prefetch, prefetch_related_objects
from drf_spectacular.utils import extend_schema
from pydantic import ConfigDict, Field, RootModel
from pydantic.alias_generators import to_camel
from rest_framework.request import Request
from rest_framework.response import Response

from core.documents import Document
from core.errors import NotFound, Refusal
from core.messages import say
from core.screen.elements import Url
from core.screen.events import Event, Identifier, Milliseconds
from core.screen.geometry import Coordinate, Factor, Provenance
from core.screen.targets import Target
from recorder.images import read_data_url
from recorder.models import RawWorkflow, Recording
from recorder.services.descriptions import label_of, summary_of
from recorder.services.finalizing import finalize_and_wait
from recorder.services.recordings import add_event, start_recording
from recorder.services.workflow_views import WorkflowView, views_by_recording
from teams.api.base import MemberView
from teams.services.sites import require_recordable


class Session(Document):
    model_config = ConfigDict(alias_generator=to_camel)

    session_id: Identifier


class Click(Session):
    timestamp: Milliseconds
    url: Url = Field(min_length=1)
    event_type: Literal["click"]
    x: Coordinate
    y: Coordinate
    scale_factor: Factor | None = None


class IngestRequest(Document):
    payload: Click
    screenshot: str


class Stored(Document):
    status: Literal["ok"]


class SimpleStep(Document):
    screen: str
    action: str


class SimpleRaw(Document):
    steps: list[SimpleStep]

    @classmethod
    def of(cls, raw: RawWorkflow) -> "SimpleRaw":
        rows = raw.events.select_related("screen_before", "screen_after")
        steps = [SimpleStep(screen=label_of(row.screen_before), action=summary_of(row)) for row in rows]
        return cls(steps=steps)


class SimpleRefined(Document):
    name: str
    description: str
    steps: list[SimpleStep]

    @classmethod
    def of(cls, view: WorkflowView) -> "SimpleRefined":
        steps = [SimpleStep(screen=step.screen, action=step.action) for step in view.all_steps]
        return cls(name=view.workflow.name, description=view.workflow.description, steps=steps)


class Finalized(Document):
    ok: Literal[True]
    raw: list[SimpleRaw]
    refined: list[SimpleRefined]


class ListedWorkflow(Document):
    model_config = ConfigDict(alias_generator=to_camel, serialize_by_alias=True, validate_by_name=True)

    id: str
    workflow_id: str
    """The same for one task in every session."""
    session_id: str
    refined_json: SimpleRefined
    created_at: int
    """Milliseconds since 1970."""


class ListedWorkflows(RootModel[list[ListedWorkflow]]):
    pass


class Ingest(MemberView):
    @extend_schema(request=IngestRequest, responses=Stored)
    def post(self, request: Request) -> Response:
        """Store one click. Sending the same click again stores nothing."""
        body = IngestRequest.read(request.data)
        click, picture = body.payload, read_data_url(body.screenshot)
        event = Event(
            id=hashlib.sha256(click.model_dump_json().encode() + picture.content).hexdigest(),
            type="click",
            timestamp=click.timestamp,
            url=click.url,
            target=Target(strategy="position", point=(click.x, click.y)),
        )
        provenance = Provenance(scale_factor=click.scale_factor or 1)
        try:
            require_recordable(self.member.team_id, click.url, field="event.url")
            add_event(self.member, start_recording(self.member, click.session_id), event, picture, provenance)
        except Refusal as refusal:
            fields = {"recording": "payload.sessionId", "event.url": "payload.url"}
            raise type(refusal)(refusal.message, field=fields.get(refusal.field or "")) from None
        return Response(Stored(status="ok").as_json())


class FinalizeSession(MemberView):
    @extend_schema(request=Session, responses=Finalized)
    def post(self, request: Request) -> Response:
        """End a recording and answer with its workflows, within 20 seconds."""
        session = Session.read(request.data)
        found = Recording.objects.visible_to(self.member).filter(session_id=session.session_id)
        recording = found.filter(author=self.member.user).first() or found.first()
        if recording is None:
            raise NotFound(say("There is no recording with this id."), field="sessionId")
        finalize_and_wait(self.member, recording)
        prefetch_related_objects(
            [recording], Prefetch("raw_workflows", RawWorkflow.objects.visible_to(self.member))
        )
        raw = list(map(SimpleRaw.of, recording.raw_workflows.all()))
        views = views_by_recording([(each, recording) for each in recording.workflows])
        refined = list(map(SimpleRefined.of, views))
        return Response(Finalized(ok=True, raw=raw, refined=refined).as_json())


class Workflows(MemberView):
    @extend_schema(responses=ListedWorkflows, operation_id="workflows_simple_list")
    def get(self, request: Request) -> Response:
        """List the refined workflows of every session that the token may see, newest first."""
        raws = RawWorkflow.objects.visible_to(self.member)
        raws = raws.filter(recording__status=Recording.Status.FINALIZED)
        raws = raws.select_related("recording", "workflow").order_by("-created_at")
        firsts = {(each.workflow, each.recording): each for each in raws if each.workflow}
        listed = (
            ListedWorkflow(
                id=str(raw.pk),
                workflow_id=str(raw.workflow_id),
                session_id=raw.recording.session_id,
                refined_json=SimpleRefined.of(view),
                created_at=round(raw.created_at.timestamp() * 1000),
            )
            for raw, view in zip(firsts.values(), views_by_recording(list(firsts)), strict=True)
        )
        return Response([each.as_json() for each in listed])
