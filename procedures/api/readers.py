"""Folders, comments, assignments and public links."""

from typing import Any
from uuid import UUID

from django_filters import BooleanFilter, FilterSet, UUIDFilter
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from core.errors import Invalid
from core.messages import say
from infra.api.fields import ModelSerializer, VisibleField
from procedures.models import Assignment, Collection, Comment, Folder, GroupAssignment, Procedure, PublicLink
from procedures.services import comments, group_assignments, library, sharing
from teams.api.base import TeamViewSet
from teams.models import Group, Membership


class ProcedureFilter(FilterSet):
    procedure = UUIDFilter()


class FolderSerializer(ModelSerializer):
    parent = VisibleField(queryset=Folder.objects.all(), required=False, allow_null=True)  # type: ignore[assignment]

    class Meta:
        model = Folder
        read_only_fields = ["limits_reading", "readers", "limits_editing", "editors"]
        fields = ["id", "name", "parent", *read_only_fields, "created_at"]
        validators: list[Any] = []


class LimitsSerializer(serializers.Serializer):
    readers = serializers.ListField(
        child=VisibleField(queryset=Group.objects.all()),
        allow_null=True,
        help_text="The groups that may read. Null is no limit, and an empty list leaves only the owners.",
    )
    editors = serializers.ListField(
        child=VisibleField(queryset=Group.objects.all()), allow_null=True, help_text="Likewise, for editing."
    )


class FolderViewSet(mixins.CreateModelMixin, mixins.DestroyModelMixin, TeamViewSet):
    queryset = Folder.objects.prefetch_related("readers", "editors")
    serializer_class = FolderSerializer

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = library.save_folder(self.member, None, **serializer.validated_data)

    def partial_update(self, request: Request, pk: UUID) -> Response:
        folder = self.get_object()
        now: dict[str, Any] = {"name": folder.name, "parent": folder.parent}
        library.save_folder(self.member, folder, **now | self.validated(FolderSerializer))
        return self.retrieve(request)

    def perform_destroy(self, instance: Folder) -> None:
        library.delete_folder(self.member, instance)

    @extend_schema(request=LimitsSerializer)
    @action(detail=True, methods=["put"])
    def limits(self, request: Request, pk: UUID) -> Response:
        """Limit the folder, and all inside it, to groups. For owners."""
        folder = self.get_object()
        self.member.require_owner()
        library.set_limits(self.member, folder, **self.validated(LimitsSerializer))
        return self.retrieve(request)


class CommentSerializer(ModelSerializer):
    procedure = VisibleField(queryset=Procedure.objects.all())
    author = serializers.EmailField(source="author.email", read_only=True)

    class Meta:
        model = Comment
        read_only_fields = ["resolved_at"]
        fields = ["id", "procedure", "step", "author", "text", "resolved_at", "created_at"]


class CommentFilter(ProcedureFilter):
    step = UUIDFilter()
    resolved = BooleanFilter("resolved_at", "isnull", exclude=True)


class CommentViewSet(mixins.CreateModelMixin, mixins.DestroyModelMixin, TeamViewSet):
    queryset = Comment.objects.select_related("author")
    serializer_class = CommentSerializer
    filterset_class = CommentFilter

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = comments.add_comment(self.member, **serializer.validated_data)

    def perform_destroy(self, instance: Comment) -> None:
        comments.delete_comment(self.member, instance)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def resolve(self, request: Request, pk: UUID) -> Response:
        comments.resolve(self.member, self.get_object())
        return self.retrieve(request)


class AssignmentSerializer(ModelSerializer):
    procedure = VisibleField(queryset=Procedure.objects.all())
    member = VisibleField(queryset=Membership.objects.all())
    email = serializers.EmailField(source="member.user.email", read_only=True)
    way = serializers.CharField(read_only=True, help_text="`run` or `read`, once it is completed.")

    class Meta:
        model = Assignment
        read_only_fields = ["completed_at", "completed_version"]
        fields = ["id", "procedure", "member", "email", "due_on", *read_only_fields, "way", "created_at"]
        validators: list[Any] = []


class AssignmentFilter(ProcedureFilter):
    member = UUIDFilter()
    completed = BooleanFilter("completed_at", "isnull", exclude=True)


class AssignmentViewSet(mixins.CreateModelMixin, mixins.DestroyModelMixin, TeamViewSet):
    queryset = Assignment.objects.select_related("member__user")
    serializer_class = AssignmentSerializer
    filterset_class = AssignmentFilter

    def perform_create(self, serializer: Any) -> None:
        data = serializer.validated_data
        (serializer.instance,) = sharing.assign(
            self.member, data["procedure"], [data["member"]], data.get("due_on")
        )

    def perform_destroy(self, instance: Assignment) -> None:
        sharing.unassign(self.member, instance)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def complete(self, request: Request, pk: UUID) -> Response:
        sharing.mark_as_done(self.member, self.get_object())
        return self.retrieve(request)


class _OfASubject(ModelSerializer):
    procedure = VisibleField(queryset=Procedure.objects.all(), required=False, allow_null=True)
    collection = VisibleField(
        queryset=Collection.objects.all(),
        required=False,
        allow_null=True,
        help_text="In place of a procedure.",
    )

    @property
    def subject(self) -> Any:
        if subject := self.validated_data.get("procedure") or self.validated_data.get("collection"):
            return subject
        raise Invalid(say("Give a procedure or a collection."), field="procedure")


class GroupAssignmentSerializer(_OfASubject):
    group = VisibleField(queryset=Group.objects.all())

    class Meta:
        model = GroupAssignment
        fields = ["id", "group", "procedure", "collection", "due_on", "created_at"]
        validators: list[Any] = []


class GroupAssignmentFilter(ProcedureFilter):
    collection = UUIDFilter()
    group = UUIDFilter()


class GroupAssignmentViewSet(mixins.CreateModelMixin, mixins.DestroyModelMixin, TeamViewSet):
    """Assignments to everyone who is in a group, now or later. Only editors and owners can see them."""

    queryset = GroupAssignment.objects.all()
    serializer_class = GroupAssignmentSerializer
    filterset_class = GroupAssignmentFilter

    def perform_create(self, serializer: Any) -> None:
        data = serializer.validated_data
        serializer.instance = group_assignments.assign(
            self.member, serializer.subject, data["group"], data.get("due_on")
        )

    def perform_destroy(self, instance: GroupAssignment) -> None:
        group_assignments.unassign(self.member, instance)


class PublicLinkSerializer(_OfASubject):
    url = serializers.SerializerMethodField()

    class Meta:
        model = PublicLink
        fields = ["id", "procedure", "collection", "url", "expires_at", "created_at"]

    def get_url(self, link: PublicLink) -> str:
        return str(self.context["request"].build_absolute_uri(link.get_absolute_url()))


class PublicLinkViewSet(mixins.CreateModelMixin, mixins.DestroyModelMixin, TeamViewSet):
    """Public links to procedures and collections. Only editors and owners can see them."""

    queryset = PublicLink.objects.all()
    serializer_class = PublicLinkSerializer
    filterset_class = ProcedureFilter

    def perform_create(self, serializer: Any) -> None:
        expires_at = serializer.validated_data.get("expires_at")
        serializer.instance = sharing.create_link(self.member, serializer.subject, expires_at)

    def perform_destroy(self, instance: PublicLink) -> None:
        sharing.revoke_link(self.member, instance)
