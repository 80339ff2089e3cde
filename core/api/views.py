from typing import Any, cast

from django.db.models import QuerySet
from rest_framework import serializers, viewsets
from rest_framework.response import Response
from rest_framework.views import APIView

from core.api.pagination import NewestFirst
from core.teams.models import Membership


class MemberView(APIView):
    @property
    def member(self) -> Membership:
        return cast(Membership, self.request.auth)

    def validated(self, serializer_class: type[serializers.Serializer]) -> dict[str, Any]:
        request = self.request
        serializer = serializer_class(
            data=request.data, partial=request.method == "PATCH", context={"request": request}
        )
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)


class TeamViewSet(MemberView, viewsets.ReadOnlyModelViewSet):
    """Lists and shows what the token's member may see."""

    lookup_value_converter = "uuid"

    def get_queryset(self) -> QuerySet:
        queryset: Any = super().get_queryset()
        if getattr(self, "swagger_fake_view", False):
            return cast(QuerySet, queryset.none())
        return cast(QuerySet, queryset.visible_to(self.member))

    def page_of(self, rows: QuerySet, serializer: type[serializers.Serializer], *ordering: str) -> Response:
        """A list of one object's parts, in their own order."""
        paginator = NewestFirst()
        paginator.ordering = ordering
        page = paginator.paginate_queryset(rows, self.request)
        return paginator.get_paginated_response(
            serializer(page, many=True, context=self.get_serializer_context()).data
        )
