from typing import Annotated
from uuid import UUID

from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from core.documents import Document
from core.protocol.uploads import BlurUpload
from core.screen.elements import Value
from core.screen.geometry import Coordinate, Length
from operations.services.erasure.blurring import blur
from operations.services.erasure.preview import plan_redaction
from operations.services.erasure.redaction import redact_now
from recorder.models import Recording, Screenshot
from teams.access import get_visible
from teams.api.base import MemberView


class RedactionRequest(Document):
    region: tuple[Coordinate, Coordinate, Length, Length]
    """Left, top, width and height, in the screenshot's pixels."""
    phrases: Annotated[list[Value], Field(max_length=500)] | None = None
    """The text to erase too. By default, the region's text, except labels that instructions mention."""


class Redacted(Document):
    id: UUID
    phrases: int


class RedactView(MemberView):
    @extend_schema(request=RedactionRequest, responses=Redacted)
    def post(self, request: Request, pk: UUID) -> Response:
        """Permanently erase a region's pixels and its text from every version."""
        screenshot, wanted = get_visible(Screenshot, self.member, pk=pk), RedactionRequest.read(request.data)
        plan = plan_redaction(self.member, screenshot, wanted.region, wanted.phrases)
        kept = [each.text for each in plan.sentences if wanted.phrases is None and not each.is_suggested]
        done = redact_now(self.member, plan, kept_sentences=kept)
        return Response(Redacted(id=done.pk, phrases=done.phrases).as_json())


class BlurView(MemberView):
    @extend_schema(request=BlurUpload, responses={204: None})
    def post(self, request: Request, pk: UUID) -> Response:
        """Erase a part of a page from the steps that an open recording already has."""
        blur(self.member, get_visible(Recording, self.member, pk=pk), BlurUpload.read(request.data))
        return Response(status=204)
