"""The part of `procedures/` that changes a draft."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.fields import empty
from rest_framework.request import Request
from rest_framework.response import Response

from procedures.api import serializers as shapes
from procedures.models import Procedure, Step
from procedures.services import (
    captures,
    classifying,
    compose_steps,
    drafts,
    editing,
    from_recordings,
    inputs,
    publishing,
    step_order,
)
from procedures.services.creation import relearn
from procedures.views.access import version_of
from teams.api.base import IF_MATCH, TeamViewSet

_View = TypeVar("_View", bound=Callable[..., Any])

STEP = "steps/<uuid:step>"


def edit(request: Any, responses: Any = empty) -> Callable[[_View], _View]:
    return extend_schema(request=request, responses=responses, parameters=[IF_MATCH])


class DraftViewSet(TeamViewSet):
    @contextmanager
    def editing(self) -> Iterator[Procedure]:
        procedure = self.get_object()
        with drafts.as_seen(self.member, procedure, self.seen):
            yield procedure

    def change(self, service: Callable[..., object], *args: Any, body: Any = None) -> Response:
        """Answers with the step, if the service gives one, and otherwise with the procedure."""
        with self.editing() as procedure:
            result = service(self.member, procedure, *args, **(self.validated(body) if body else {}))
        if isinstance(result, Step):
            return Response(shapes.StepSerializer(result, context=self.get_serializer_context()).data)
        return self.retrieve(self.request)

    @edit(shapes.DetailsSerializer)
    def partial_update(self, request: Request, pk: UUID) -> Response:
        """Change the draft's title, description or phrases."""
        return self.change(editing.edit_details, body=shapes.DetailsSerializer)

    @edit(shapes.NewStepSerializer, {201: shapes.StepSerializer})
    @action(detail=True, methods=["post"])
    def steps(self, request: Request, pk: UUID) -> Response:
        """Add a written step to the draft."""
        return Response(self.change(step_order.add_step, body=shapes.NewStepSerializer).data, status=201)

    @edit(shapes.StepSerializer, shapes.StepSerializer)
    @action(detail=True, methods=["patch"], url_path=STEP)
    def step(self, request: Request, pk: UUID, step: UUID) -> Response:
        """Change a step in the draft."""
        return self.change(editing.edit_step, step, body=shapes.StepSerializer)

    @edit(None, {204: None})
    @step.mapping.delete
    def delete_step(self, request: Request, pk: UUID, step: UUID) -> Response:
        self.change(step_order.delete_step, step)
        return Response(status=204)

    @edit(shapes.InputSerializer, shapes.StepSerializer)
    @action(detail=True, methods=["post"], url_path=f"{STEP}/input")
    def step_input(self, request: Request, pk: UUID, step: UUID) -> Response:
        """Make what it enters an input, a secret or a constant."""
        return self.change(inputs.set_input, step, body=shapes.InputSerializer)

    @edit(shapes.CompositionSerializer, shapes.StepSerializer)
    @action(detail=True, methods=["patch"], url_path=f"{STEP}/composition")
    def step_composition(self, request: Request, pk: UUID, step: UUID) -> Response:
        """Change what it writes."""
        return self.change(compose_steps.edit_composition, step, body=shapes.CompositionSerializer)

    @edit(shapes.CaptureSerializer, shapes.StepSerializer)
    @action(detail=True, methods=["post"], url_path=f"{STEP}/captures")
    def step_captures(self, request: Request, pk: UUID, step: UUID) -> Response:
        """Have it note a value from its page."""
        return self.change(captures.add_capture, step, body=shapes.CaptureSerializer)

    @edit(None, {200: shapes.StepSerializer})
    @action(detail=True, methods=["delete"], url_path=f"{STEP}/captures/<str:variable>")
    def step_capture(self, request: Request, pk: UUID, step: UUID, variable: str) -> Response:
        return self.change(captures.remove_capture, step, variable)

    @edit(None, shapes.StepSerializer)
    @action(detail=True, methods=["post"], url_path=f"{STEP}/forget-requests")
    def step_forget_requests(self, request: Request, pk: UUID, step: UUID) -> Response:
        """Forget its recorded requests, so that the next verified run learns them. Its dialog stays."""
        return self.change(classifying.forget_requests, step)

    @edit(shapes.PlaceSerializer)
    @action(detail=True, methods=["post"], url_path=f"{STEP}/move")
    def step_move(self, request: Request, pk: UUID, step: UUID) -> Response:
        return self.change(step_order.move_step, step, body=shapes.PlaceSerializer)

    @edit(None, shapes.StepSerializer)
    @action(detail=True, methods=["post"], url_path=f"{STEP}/duplicate")
    def step_duplicate(self, request: Request, pk: UUID, step: UUID) -> Response:
        return self.change(step_order.duplicate_step, step)

    @edit(None, shapes.StepSerializer)
    @action(detail=True, methods=["post"], url_path=f"{STEP}/merge")
    def step_merge(self, request: Request, pk: UUID, step: UUID) -> Response:
        """Merge it with the next."""
        return self.change(step_order.merge_steps, step)

    @edit(shapes.FromRecordingSerializer)
    @action(detail=True, methods=["post"], url_path=f"{STEP}/pick")
    def step_pick(self, request: Request, pk: UUID, step: UUID) -> Response:
        """Give it the last control that was used in a recording."""
        return self.change(from_recordings.pick, step, body=shapes.FromRecordingSerializer)

    @edit(shapes.InsertionSerializer)
    @action(detail=True, methods=["post"])
    def insert(self, request: Request, pk: UUID) -> Response:
        """Add a recording's steps to the draft."""
        return self.change(from_recordings.insert, body=shapes.InsertionSerializer)

    @edit(shapes.AttachmentSerializer)
    @action(detail=True, methods=["post"])
    def attach(self, request: Request, pk: UUID) -> Response:
        """Give the written steps the controls and checks of a recording in which they were followed."""
        return self.change(from_recordings.attach, body=shapes.AttachmentSerializer)

    @edit(None)
    @action(detail=True, methods=["post"])
    def relearn(self, request: Request, pk: UUID) -> Response:
        """Give the draft its workflow's present steps and checks."""
        return self.change(relearn)

    @edit(None)
    @action(detail=True, methods=["post"], url_path="versions/<int:number>/restore")
    def version_restore(self, request: Request, pk: UUID, number: int) -> Response:
        """Make the draft what this version was."""
        return self.change(drafts.restore, version_of(self.get_object(), number))

    @edit(None)
    @action(detail=True, methods=["post"])
    def undo(self, request: Request, pk: UUID) -> Response:
        return self.change(drafts.undo)

    @edit(None)
    @action(detail=True, methods=["post"])
    def redo(self, request: Request, pk: UUID) -> Response:
        return self.change(drafts.redo)

    @edit(None)
    @action(detail=True, methods=["post"])
    def discard(self, request: Request, pk: UUID) -> Response:
        return self.change(drafts.discard)

    @edit(shapes.AskingSerializer)
    @action(detail=True, methods=["post"])
    def review(self, request: Request, pk: UUID) -> Response:
        """Ask for a review of the draft."""
        return self.change(publishing.ask_for_review, body=shapes.AskingSerializer)

    @edit(shapes.VerdictSerializer)
    @action(detail=True, methods=["post"])
    def verdict(self, request: Request, pk: UUID) -> Response:
        """Approve the draft, or ask for changes."""
        return self.change(publishing.decide, body=shapes.VerdictSerializer)

    @edit(None)
    @action(detail=True, methods=["post"])
    def publish(self, request: Request, pk: UUID) -> Response:
        return self.change(publishing.publish)
