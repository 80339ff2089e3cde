from typing import Any

from django_filters import CharFilter, FilterSet
from rest_framework import serializers

from infra.api.filters import Since
from infra.languages import words
from teams.api.base import TeamViewSet
from teams.models import Activity


class ActivitySerializer(serializers.ModelSerializer[Activity]):
    user = serializers.EmailField(
        source="user.email", allow_null=True, help_text="Null for a command, a rule or the identity provider."
    )
    action = serializers.SerializerMethodField(help_text="What they did, in the request’s language.")

    class Meta:
        model = Activity
        fields = ["id", "created_at", "user", "kind", "action", "subject"]

    def get_action(self, entry: Activity) -> str:
        return words(entry.words)


class ActivityFilter(FilterSet):
    user = CharFilter("user__email", "iexact")
    since = Since()

    class Meta:
        model = Activity
        fields = ["kind", "subject"]


class ActivityViewSet(TeamViewSet):
    """The team's activity log, newest first. For owners."""

    queryset = Activity.objects.select_related("user")
    serializer_class = ActivitySerializer
    filterset_class = ActivityFilter

    def list(self, *args: Any, **kwargs: Any) -> Any:
        self.member.require_owner()
        return super().list(*args, **kwargs)
