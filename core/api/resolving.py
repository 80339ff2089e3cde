from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from core.api.views import MemberView
from core.protocol.resolving import Search
from core.screen.resolver import Resolution


class Resolve(MemberView):
    only_reads = True

    @extend_schema(request=Search, responses=Resolution)
    def post(self, request: Request) -> Response:
        """Find a recorded target among the elements of a screen. Nothing is stored."""
        return Response(Search.read(request.data).answer().model_dump(mode="json"))
