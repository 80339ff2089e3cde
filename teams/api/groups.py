from typing import Any

from rest_framework import mixins

from infra.api.fields import ModelSerializer, VisibleField
from teams.api.base import TeamViewSet
from teams.models import Group, Membership
from teams.services import groups


class GroupSerializer(ModelSerializer):
    members = VisibleField(queryset=Membership.objects.all(), many=True, required=False)

    class Meta:
        model = Group
        read_only_fields = ["source"]
        fields = ["id", "name", "members", *read_only_fields, "created_at"]


class GroupViewSet(mixins.CreateModelMixin, mixins.UpdateModelMixin, mixins.DestroyModelMixin, TeamViewSet):
    """Groups of members. An owner changes those that are kept by hand."""

    queryset = Group.objects.prefetch_related("members")
    serializer_class = GroupSerializer

    def get_serializer(self, *args: Any, **kwargs: Any) -> Any:
        if "data" in kwargs:
            self.member.require_owner()
        return super().get_serializer(*args, **kwargs)

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = groups.save_by_hand(self.member, None, **serializer.validated_data)

    def perform_update(self, serializer: Any) -> None:
        group = serializer.instance
        groups.save_by_hand(self.member, group, **{"name": group.name} | serializer.validated_data)

    def perform_destroy(self, instance: Group) -> None:
        groups.delete_by_hand(self.member, instance)
