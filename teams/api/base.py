from typing import Any, Protocol, cast
from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from infra.api.pagination import NewestFirst
from teams.models import Membership

IF_MATCH = OpenApiParameter(
    "If-Match", str, OpenApiParameter.HEADER, description="The fingerprint that the object must have."
)


class MemberView(APIView):
    @property
    def member(self) -> Membership:
        return cast(Membership, self.request.auth)

    @property
    def if_match(self) -> str:
        """The fingerprint in the `If-Match` header, or an empty string."""
        return str(self.request.headers.get("If-Match", "")).strip('"*')

    def validated(self, serializer_class: type[serializers.Serializer]) -> dict[str, Any]:
        request, is_patch = self.request, self.request.method == "PATCH"
        serializer = serializer_class(data=request.data, partial=is_patch, context={"request": request})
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

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        """Filter lists only, so that no default filter hides an object that is requested by id."""
        return queryset if self.detail else super().filter_queryset(queryset)

    def paginate(self, rows: QuerySet, serializer: type[serializers.Serializer], *ordering: str) -> Response:
        """Return one page of these rows, in the given order."""
        paginator = NewestFirst()
        paginator.ordering = ordering
        page = paginator.paginate_queryset(rows, self.request)
        data = serializer(page, many=True, context=self.get_serializer_context()).data
        return paginator.get_paginated_response(data)


class TrashedSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    name = serializers.CharField(source="__str__")
    deleted_at = serializers.DateTimeField()


class Trash(Protocol):
    def delete(self, member: Membership, row: Any, /) -> None: ...
    def restore(self, member: Membership, row: Any, /) -> None: ...
    def purge(self, member: Membership, row: Any, /) -> None: ...


class TrashingViewSet(mixins.DestroyModelMixin, TeamViewSet):
    trash_services: Trash

    def get_queryset(self) -> QuerySet:
        if self.action in ("trash", "restore", "purge") and not getattr(self, "swagger_fake_view", False):
            return cast(QuerySet, cast(Any, self.queryset).in_trash_of(self.member))
        return super().get_queryset()

    def perform_destroy(self, instance: Any) -> None:
        self.trash_services.delete(self.member, instance)

    @extend_schema(responses=TrashedSerializer(many=True), filters=False)
    @action(detail=False)
    def trash(self, request: Request) -> Response:
        """List the deleted items, which can be restored."""
        return self.paginate(self.get_queryset(), TrashedSerializer, "-deleted_at", "id")

    @extend_schema(request=None, responses={204: None})
    @action(detail=True, methods=["post"])
    def restore(self, request: Request, pk: UUID) -> Response:
        """Restore an item from the trash."""
        self.trash_services.restore(self.member, self.get_object())
        return Response(status=204)

    @extend_schema(request=None, responses={204: None})
    @action(detail=True, methods=["post"])
    def purge(self, request: Request, pk: UUID) -> Response:
        """Permanently delete an item that is in the trash."""
        self.trash_services.purge(self.member, self.get_object())
        return Response(status=204)
