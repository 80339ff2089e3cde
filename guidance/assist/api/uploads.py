"""The API for clients that send only screenshots."""

from contextlib import suppress
from typing import Any, Literal
from urllib.parse import urlsplit
from uuid import UUID

from django.http import HttpResponseBase
from django.urls import Resolver404, resolve
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from core.documents import Document
from core.errors import Conflict, Invalid, Refusal
from core.messages import say
from core.protocol.inquiries import Intent, Suggestion
from core.protocol.run_view import RunView
from core.screen.elements import Screen
from core.screen.events import Identifier
from core.screen.geometry import Length
from guidance.assist.models import Upload
from guidance.assist.services import inquiries, screenshot_clients
from guidance.engine.observations import Pressed
from guidance.runs.services.run_views import build_run_view
from infra.api.fields import IMAGE
from infra.languages import words
from procedures.models import Step
from recorder.images import Picture, read_data_url, read_picture
from recorder.models import RecordedEvent
from recorder.views.recordings import screenshot_response
from teams.access import get_visible
from teams.api.base import MemberView
from teams.models import Membership

# The routes that serve a screenshot, each with the model that has it and the argument that names the row.
SCREENSHOT_ROUTES: dict[str, tuple[Any, str]] = {
    "api:upload": (Upload, "pk"),
    "api:recording-screenshot": (RecordedEvent, "event"),
    "api:procedure-screenshot": (Step, "image"),
}
REQUEST_FIELDS = {"screenshot": "screenshot_url", "procedure": "start", "join_at": "start"}


class Viewport(Document):
    width: Length
    height: Length


class Press(Document):
    button: Literal["skip", "confirm", "back", "forward", "stop"]
    step: int
    """The number of the step that the press is for, so that a resent request presses only once."""
    option: int | None = None


class ScreenshotEventRequest(Document):
    session_id: Identifier
    screenshot_url: str
    """A data URL, or the address of a screenshot that this server holds."""
    viewport: Viewport
    start: UUID | None = None
    """The id of a procedure to start."""
    press: Press | None = None


class ScreenshotEventAnswer(Document):
    screen: Screen
    guidance: RunView | None = None
    """The session's run, if it has one. Its areas are in the viewport's CSS pixels."""
    intent: Intent | None = None
    offer: Suggestion | None = None
    others: list[Suggestion] = []


class NewUpload(Document):
    screenshot: str
    """A data URL."""


class Uploaded(Document):
    url: str


class ScreenshotEvent(MemberView):
    @extend_schema(request=ScreenshotEventRequest, responses=ScreenshotEventAnswer)
    def post(self, request: Request) -> Response:
        """Interpret a screenshot, and continue the session's run with it or offer a procedure."""
        event = ScreenshotEventRequest.read(request.data)
        try:
            answer = self._answer(event)
        except Refusal as refusal:
            field = REQUEST_FIELDS.get(refusal.field or "", refusal.field)
            raise type(refusal)(refusal.message, field=field) from None
        return Response(answer.as_json(words))

    def _answer(self, event: ScreenshotEventRequest) -> ScreenshotEventAnswer:
        picture = _picture_at(event.screenshot_url, self.member)
        viewport = event.viewport.width, event.viewport.height
        screen = screenshot_clients.interpret(self.member.team_id, picture, viewport)
        session = inquiries.ensure_session(self.member, event.session_id)
        press = None
        if event.press:
            press = Pressed(button=event.press.button, step=event.press.step - 1, option=event.press.option)
        execution = screenshot_clients.guide(self.member, session, screen, picture, event.start, press)
        if execution:
            return ScreenshotEventAnswer(screen=screen, guidance=build_run_view(execution))
        if (found := screenshot_clients.suggest(self.member, session, screen)) is None:
            raise Conflict(
                say("A later screenshot of this session has replaced this one."), field="session_id"
            )
        return ScreenshotEventAnswer(
            screen=screen, intent=found.intent, offer=found.selection, others=found.others
        )


class Uploads(MemberView):
    @extend_schema(request=NewUpload, responses={201: Uploaded})
    def post(self, request: Request) -> Response:
        """Keep a screenshot for an hour, to be named as a `screenshot_url`."""
        picture = read_data_url(NewUpload.read(request.data).screenshot)
        url = reverse("api:upload", [screenshot_clients.upload(self.member, picture).pk], request=request)
        return Response(Uploaded(url=url).as_json(), status=201)


class UploadDetail(MemberView):
    @extend_schema(responses=IMAGE)
    def get(self, request: Request, pk: UUID) -> HttpResponseBase:
        return screenshot_response(get_visible(Upload, self.member, pk=pk).screenshot)


def _picture_at(url: str, member: Membership) -> Picture:
    """Return the picture in a data URL, or the stored one that a URL's path names. Nothing is fetched."""
    if url.strip().lower().startswith("data:"):
        return read_data_url(url)
    with suppress(Resolver404, KeyError, ValueError):
        route = resolve(urlsplit(url.strip()).path)
        model, argument = SCREENSHOT_ROUTES[route.view_name]
        row = model.objects.visible_to(member).filter(pk=route.kwargs[argument]).first()
        if row and row.screenshot:
            return read_picture(row.screenshot.content())
    raise Invalid(
        say(
            "Give a data URL, or the address of a screenshot that was uploaded here. The server "
            "fetches nothing."
        ),
        field="screenshot_url",
    )
