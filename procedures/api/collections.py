from typing import Any
from uuid import UUID

from django.http import HttpResponseBase
from django_filters import FilterSet, UUIDFilter
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from composer.text.documents import TextDocument
from core import limits
from infra.api.fields import DocumentField, ModelSerializer, TextField, VisibleField
from procedures.models import Collection, Enrolment, Procedure
from procedures.services import collections
from procedures.views.exports import export_response
from teams.api.base import IF_MATCH, TeamViewSet
from teams.models import Membership

EXPORTED = {
    (200, "*/*"): OpenApiTypes.BINARY,
    202: inline_serializer("VideoProgress", {"progress": serializers.IntegerField(help_text="In percent.")}),
}


class CollectionItemSerializer(serializers.Serializer):
    procedure = VisibleField(
        queryset=Procedure.objects.all(), required=False, allow_null=True, help_text="Null for a text."
    )
    text = TextField(required=False, allow_blank=True, max_length=limits.GUIDE_TEXT_CHARS)
    rich_text = DocumentField(TextDocument, required=False, allow_null=True)


class CollectionSerializer(ModelSerializer):
    items = CollectionItemSerializer(many=True, required=False)
    fingerprint = serializers.SerializerMethodField()

    class Meta:
        model = Collection
        fields = ["id", "title", "items", "fingerprint", "created_at"]

    def get_fingerprint(self, collection: Collection) -> str:
        return collections.fingerprint(collection, collection.items.all())

    def validate_items(self, items: list[dict[str, Any]]) -> list[collections.Item]:
        return [collections.Item(**each) for each in items]


class EnrolmentSerializer(ModelSerializer):
    collection = VisibleField(queryset=Collection.objects.all())
    member = VisibleField(queryset=Membership.objects.all())
    email = serializers.EmailField(source="member.user.email", read_only=True)
    done = serializers.IntegerField(read_only=True, help_text="How many of its guides they have completed.")
    total = serializers.IntegerField(read_only=True)
    completed = serializers.ListField(source="done_ids", child=serializers.UUIDField(), read_only=True)

    class Meta:
        model = Enrolment
        fields = ["id", "collection", "member", "email", "due_on", "completed", "done", "total", "created_at"]
        validators: list[Any] = []


class DoneSerializer(serializers.Serializer):
    procedure = VisibleField(queryset=Procedure.objects.all())


class CollectionViewSet(mixins.CreateModelMixin, mixins.DestroyModelMixin, TeamViewSet):
    queryset = Collection.objects.all()
    serializer_class = CollectionSerializer

    def get_queryset(self) -> Any:
        rows: Any = super().get_queryset()
        return rows.with_items_for(self.member) if self.member else rows

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = collections.save_collection(self.member, None, **serializer.validated_data)

    @extend_schema(parameters=[IF_MATCH])
    def partial_update(self, request: Request, pk: UUID) -> Response:
        """Change the title, or replace all items."""
        collection = self.get_object()
        collections.save_collection(
            self.member, collection, seen=self.if_match, **self.validated(CollectionSerializer)
        )
        return self.retrieve(request)

    def perform_destroy(self, instance: Collection) -> None:
        collections.delete(self.member, instance)

    @extend_schema(request=DoneSerializer, responses=EnrolmentSerializer)
    @action(detail=True, methods=["post"])
    def complete(self, request: Request, pk: UUID) -> Response:
        """Mark one of its guides as done, for the token's holder."""
        collection = self.get_object()
        enrolment = collections.mark_as_done(self.member, collection, **self.validated(DoneSerializer))
        return Response(EnrolmentSerializer(*collections.with_progress(self.member, [enrolment])).data)

    @extend_schema(responses=EXPORTED, filters=False)
    @action(detail=True, url_path="export/<slug:kind>")
    def export(self, request: Request, pk: UUID, kind: str) -> HttpResponseBase:
        """Export as `markdown`, `html`, `pdf`, `docx`, `mp4`, `gif` or `vtt`."""
        return export_response(self.member, self.get_object(), kind)


class EnrolmentFilter(FilterSet):
    collection = UUIDFilter()
    member = UUIDFilter()


class EnrolmentViewSet(mixins.CreateModelMixin, mixins.DestroyModelMixin, TeamViewSet):
    """People's progress in collections. Creating one assigns the collection."""

    queryset = Enrolment.objects.select_related("member__user")
    serializer_class = EnrolmentSerializer
    filterset_class = EnrolmentFilter

    def get_serializer(self, *args: Any, **kwargs: Any) -> Any:
        if args:
            collections.with_progress(self.member, args[0] if kwargs.get("many") else args)
        return super().get_serializer(*args, **kwargs)

    def perform_create(self, serializer: Any) -> None:
        data = serializer.validated_data
        (enrolment,) = collections.assign(
            self.member, data["collection"], [data["member"]], data.get("due_on")
        )
        (serializer.instance,) = collections.with_progress(self.member, [enrolment])

    def perform_destroy(self, instance: Enrolment) -> None:
        collections.unassign(self.member, instance)
