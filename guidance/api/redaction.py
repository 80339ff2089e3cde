from typing import Annotated
from uuid import UUID

from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from core.api.views import MemberView
from core.documents import Document
from core.screen.elements import Value
from core.screen.geometry import Coordinate, Length
from core.teams.access import get_visible
from guidance.services.redaction import redact
from recorder.models import Screenshot


class RedactionRequest(Document):
    region: tuple[Coordinate, Coordinate, Length, Length]
    """In the screenshot's pixels."""
    phrases: Annotated[list[Value], Field(max_length=500)] | None = None
    """The text to erase with it. By default, what is in the region."""


class Redacted(Document):
    id: UUID
    phrases: int


class RedactView(MemberView):
    @extend_schema(request=RedactionRequest, responses=Redacted)
    def post(self, request: Request, pk: UUID) -> Response:
        """Erase a region's pixels and its text from every version, for good."""
        screenshot, wanted = get_visible(Screenshot, self.member, pk=pk), RedactionRequest.read(request.data)
        done = redact(self.member, screenshot, wanted.region, wanted.phrases)
        return Response(Redacted(id=done.pk, phrases=done.phrases).as_json())
