"""The API endpoints under `procedures/` that change a draft."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.fields import empty
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from procedures.api import serializers
from procedures.models import Procedure, Step
from procedures.services import (
    alternatives,
    captures,
    compose_steps,
    drafts,
    editing,
    from_recordings,
    inputs,
    logic_steps,
    pictures,
    publishing,
    step_order,
)
from procedures.services.creation import relearn
from procedures.views.access import get_version
from teams.api.base import IF_MATCH, TeamViewSet

_View = TypeVar("_View", bound=Callable[..., Any])

STEP = "steps/<uuid:step>"


def edit(request: Any, responses: Any = empty) -> Callable[[_View], _View]:
    return extend_schema(request=request, responses=responses, parameters=[IF_MATCH])


def post(request: Any = None, responses: Any = empty, path: str | None = None) -> Callable[[Any], Any]:
    """Route and document a POST that edits the draft."""
    return lambda view: edit(request, responses)(action(detail=True, methods=["post"], url_path=path)(view))


class DraftViewSet(TeamViewSet):
    @contextmanager
    def editing(self) -> Iterator[Procedure]:
        procedure = self.get_object()
        with drafts.lock_unchanged(self.member, procedure, self.if_match):
            yield procedure

    def change(self, service: Callable[..., object], *args: Any, body: Any = None) -> Response:
        """Call a service on the draft. Respond with the step that it returns, or else the procedure."""
        with self.editing() as procedure:
            result = service(self.member, procedure, *args, **(self.validated(body) if body else {}))
        if isinstance(result, Step):
            return Response(serializers.StepSerializer(result, context=self.get_serializer_context()).data)
        return self.retrieve(self.request)

    @edit(serializers.DetailsSerializer)
    def partial_update(self, request: Request, pk: UUID) -> Response:
        """Change the draft's title, description or phrases."""
        return self.change(editing.edit_details, body=serializers.DetailsSerializer)

    @post(serializers.NewStepSerializer, {201: serializers.StepSerializer})
    def steps(self, request: Request, pk: UUID) -> Response:
        """Add a written step to the draft."""
        return Response(self.change(step_order.add_step, body=serializers.NewStepSerializer).data, status=201)

    @edit(serializers.StepSerializer, serializers.StepSerializer)
    @action(detail=True, methods=["patch"], url_path=STEP)
    def step(self, request: Request, pk: UUID, step: UUID) -> Response:
        """Change a step in the draft."""
        return self.change(editing.edit_step, step, body=serializers.StepSerializer)

    @edit(None, {204: None})
    @step.mapping.delete
    def delete_step(self, request: Request, pk: UUID, step: UUID) -> Response:
        self.change(step_order.delete_step, step)
        return Response(status=204)

    @edit(serializers.PictureSerializer, serializers.StepSerializer)
    @action(detail=True, methods=["post"], url_path=f"{STEP}/picture", parser_classes=[MultiPartParser])
    def step_picture(self, request: Request, pk: UUID, step: UUID) -> Response:
        """Give the step a picture, in place of the one that it has."""
        self.get_object()
        self.member.require_editor()
        return self.change(
            partial(pictures.set_picture, **self.validated(serializers.PictureSerializer)), step
        )

    @edit(None, {200: serializers.StepSerializer})
    @step_picture.mapping.delete
    def delete_step_picture(self, request: Request, pk: UUID, step: UUID) -> Response:
        return self.change(pictures.remove_picture, step)

    @post(serializers.InputSerializer, serializers.StepSerializer, path=f"{STEP}/input")
    def step_input(self, request: Request, pk: UUID, step: UUID) -> Response:
        """Make the step's value an input, a secret or a constant."""
        return self.change(inputs.set_input, step, body=serializers.InputSerializer)

    @edit(serializers.CompositionSerializer, serializers.StepSerializer)
    @action(detail=True, methods=["patch"], url_path=f"{STEP}/composition")
    def step_composition(self, request: Request, pk: UUID, step: UUID) -> Response:
        """Change the texts that the step writes, or its prompt."""
        return self.change(compose_steps.edit_composition, step, body=serializers.CompositionSerializer)

    @post(serializers.CaptureSerializer, serializers.StepSerializer, path=f"{STEP}/captures")
    def step_captures(self, request: Request, pk: UUID, step: UUID) -> Response:
        """Make the step read a variable from its page."""
        return self.change(captures.add_capture, step, body=serializers.CaptureSerializer)

    @edit(None, {200: serializers.StepSerializer})
    @action(detail=True, methods=["delete"], url_path=f"{STEP}/captures/<str:variable>")
    def step_capture(self, request: Request, pk: UUID, step: UUID, variable: str) -> Response:
        return self.change(captures.remove_capture, step, variable)

    @post(responses=serializers.StepSerializer, path=f"{STEP}/forget-requests")
    def step_forget_requests(self, request: Request, pk: UUID, step: UUID) -> Response:
        """Delete the step's recorded requests, but not its dialog. The next verified run learns them."""
        return self.change(editing.forget_requests, step)

    @post(serializers.PlaceSerializer, path=f"{STEP}/move")
    def step_move(self, request: Request, pk: UUID, step: UUID) -> Response:
        return self.change(step_order.move_step, step, body=serializers.PlaceSerializer)

    @post(responses=serializers.StepSerializer, path=f"{STEP}/duplicate")
    def step_duplicate(self, request: Request, pk: UUID, step: UUID) -> Response:
        return self.change(step_order.duplicate_step, step)

    @post(responses=serializers.StepSerializer, path=f"{STEP}/merge")
    def step_merge(self, request: Request, pk: UUID, step: UUID) -> Response:
        """Merge the step with the next one."""
        return self.change(step_order.merge_steps, step)

    @post(serializers.FromRecordingSerializer, path=f"{STEP}/pick")
    def step_pick(self, request: Request, pk: UUID, step: UUID) -> Response:
        """Set the step's target to the last control that was used in a recording."""
        return self.change(from_recordings.pick, step, body=serializers.FromRecordingSerializer)

    @post(serializers.NewLogicSerializer, {201: serializers.StepSerializer})
    def logic(self, request: Request, pk: UUID) -> Response:
        """Add a step that decides, waits, repeats, reads a list, sends a webhook or ends the run."""
        return Response(self.change(logic_steps.add, body=serializers.NewLogicSerializer).data, status=201)

    @edit(serializers.LogicSerializer, serializers.StepSerializer)
    @action(detail=True, methods=["patch"], url_path=f"{STEP}/logic")
    def step_logic(self, request: Request, pk: UUID, step: UUID) -> Response:
        return self.change(logic_steps.change, step, body=serializers.LogicSerializer)

    @post(serializers.PointingSerializer, serializers.StepSerializer, path=f"{STEP}/point")
    def step_point(self, request: Request, pk: UUID, step: UUID) -> Response:
        """Give a step with logic the control or list that was picked in a recording."""
        return self.change(logic_steps.point, step, body=serializers.PointingSerializer)

    @post(serializers.FromRecordingSerializer, serializers.ProposalSerializer)
    def alternative(self, request: Request, pk: UUID) -> Response:
        """Say where another recording differs from the draft, and what tells them apart. Nothing changes."""
        procedure = self.get_object()
        self.member.require_editor()
        proposal = alternatives.propose(procedure, **self.validated(serializers.FromRecordingSerializer))
        return Response(serializers.ProposalSerializer(proposal).data)

    @post(serializers.BranchSerializer, serializers.StepSerializer)
    def branch(self, request: Request, pk: UUID) -> Response:
        """Add the branch that `alternative` proposes."""
        return self.change(alternatives.add_branch, body=serializers.BranchSerializer)

    @post(serializers.InsertionSerializer)
    def insert(self, request: Request, pk: UUID) -> Response:
        """Add a recording's steps to the draft."""
        return self.change(from_recordings.insert, body=serializers.InsertionSerializer)

    @post(serializers.AttachmentSerializer)
    def attach(self, request: Request, pk: UUID) -> Response:
        """Give the written steps targets and conditions from a recording in which they were followed."""
        return self.change(from_recordings.attach, body=serializers.AttachmentSerializer)

    @post()
    def relearn(self, request: Request, pk: UUID) -> Response:
        """Update the draft with its workflow's current steps and conditions."""
        return self.change(relearn)

    @post(path="versions/<int:number>/restore")
    def version_restore(self, request: Request, pk: UUID, number: int) -> Response:
        """Replace the draft's content with this version's."""
        return self.change(drafts.restore, get_version(self.get_object(), number))

    @post()
    def undo(self, request: Request, pk: UUID) -> Response:
        return self.change(drafts.undo)

    @post()
    def redo(self, request: Request, pk: UUID) -> Response:
        return self.change(drafts.redo)

    @post()
    def discard(self, request: Request, pk: UUID) -> Response:
        return self.change(drafts.discard)

    @post(serializers.AskingSerializer)
    def review(self, request: Request, pk: UUID) -> Response:
        """Ask for a review of the draft."""
        return self.change(publishing.ask_for_review, body=serializers.AskingSerializer)

    @post(serializers.VerdictSerializer)
    def verdict(self, request: Request, pk: UUID) -> Response:
        """Approve the draft, or ask for changes."""
        return self.change(publishing.decide_review, body=serializers.VerdictSerializer)

    @post()
    def publish(self, request: Request, pk: UUID) -> Response:
        return self.change(publishing.publish)
