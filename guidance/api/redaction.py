from typing import Annotated
from uuid import UUID

from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from core.api.views import MemberView
from core.documents import Document
from core.protocol.uploads import BlurUpload
from core.screen.elements import Value
from core.screen.geometry import Coordinate, Length
from core.teams.access import get_visible
from guidance.services.blurring import blur
from guidance.services.redaction import redact_now
from guidance.services.redaction_plans import plan_redaction
from recorder.models import Recording, Screenshot


class RedactionRequest(Document):
    region: tuple[Coordinate, Coordinate, Length, Length]
    """In the screenshot's pixels."""
    phrases: Annotated[list[Value], Field(max_length=500)] | None = None
    """The text to erase with it. By default, what is in the region, but for labels that sentences repeat."""


class Redacted(Document):
    id: UUID
    phrases: int


class RedactView(MemberView):
    @extend_schema(request=RedactionRequest, responses=Redacted)
    def post(self, request: Request, pk: UUID) -> Response:
        """Erase a region's pixels and its text from every version, for good."""
        screenshot, wanted = get_visible(Screenshot, self.member, pk=pk), RedactionRequest.read(request.data)
        plan = plan_redaction(screenshot, wanted.region, wanted.phrases)
        kept = [each.text for each in plan.sentences if wanted.phrases is None and not each.is_suggested]
        done = redact_now(self.member, plan, kept_sentences=kept)
        return Response(Redacted(id=done.pk, phrases=done.phrases).as_json())


class BlurView(MemberView):
    @extend_schema(request=BlurUpload, responses={204: None})
    def post(self, request: Request, pk: UUID) -> Response:
        """Erase a part of a page from the steps that an open recording has so far."""
        blur(self.member, get_visible(Recording, self.member, pk=pk), BlurUpload.read(request.data))
        return Response(status=204)
