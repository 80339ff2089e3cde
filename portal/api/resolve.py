from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from core.protocol.resolving import Search
from core.resolver import Resolution
from teams.api.base import MemberView


class Resolve(MemberView):
    only_reads = True

    @extend_schema(request=Search, responses=Resolution)
    def post(self, request: Request) -> Response:
        """Find a recorded target among the elements of a screen. Nothing is stored."""
        return Response(Search.read(request.data).answer().model_dump(mode="json"))
