from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core.api.views import MemberView, TeamViewSet
from core.teams import sites
from core.teams.models import Membership, Site


class MemberSerializer(serializers.ModelSerializer[Membership]):
    email = serializers.EmailField(source="user.email")
    team = serializers.CharField(source="team.name")

    class Meta:
        model = Membership
        fields = ["id", "email", "team", "role"]


class SiteSerializer(serializers.ModelSerializer[Site]):
    origins = serializers.ListField(child=serializers.CharField(max_length=300), max_length=100)

    class Meta:
        model = Site
        fields = ["id", "name", "origins", "created_at"]


class Me(MemberView):
    @extend_schema(responses=MemberSerializer)
    def get(self, request: Request) -> Response:
        """Whose token this is."""
        return Response(MemberSerializer(self.member).data)


class SiteViewSet(mixins.CreateModelMixin, mixins.UpdateModelMixin, mixins.DestroyModelMixin, TeamViewSet):
    queryset = Site.objects.all()
    serializer_class = SiteSerializer

    def get_serializer(self, *args: Any, **kwargs: Any) -> Any:
        if "data" in kwargs:
            self.member.require_editor()
        return super().get_serializer(*args, **kwargs)

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = sites.save_site(self.member, None, **serializer.validated_data)

    def perform_update(self, serializer: Any) -> None:
        site = serializer.instance
        sites.save_site(
            self.member, site, **{"name": site.name, "origins": site.origins} | serializer.validated_data
        )

    def perform_destroy(self, instance: Site) -> None:
        sites.delete_site(self.member, instance)
