from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from infra.api.fields import ModelSerializer, TextField
from teams.api.base import MemberView, TeamViewSet
from teams.languages import language_for
from teams.models import Membership, Site
from teams.services import sites


class MemberSerializer(serializers.ModelSerializer[Membership]):
    email = serializers.EmailField(source="user.email")
    team = serializers.CharField(source="team.name")

    class Meta:
        model = Membership
        fields = ["id", "email", "team", "role"]


class MeSerializer(MemberSerializer):
    language = serializers.SerializerMethodField(help_text="The language in which this request is answered.")

    class Meta(MemberSerializer.Meta):
        fields = [*MemberSerializer.Meta.fields, "language"]

    def get_language(self, member: Membership) -> str:
        return language_for(member.user, self.context["request"].headers.get("Accept-Language", ""))


class SiteSerializer(ModelSerializer):
    origins = serializers.ListField(child=TextField(max_length=300), max_length=100)

    class Meta:
        model = Site
        read_only_fields = ["capture", "mask_contacts", "masked_selectors"]
        fields = ["id", "name", "origins", *read_only_fields, "created_at"]


class PrivacySerializer(serializers.Serializer):
    capture = serializers.ChoiceField(Site.Capture.choices)
    mask_contacts = serializers.BooleanField()
    masked_selectors = serializers.ListField(child=TextField(max_length=1000), max_length=200)


class Me(MemberView):
    @extend_schema(responses=MeSerializer)
    def get(self, request: Request) -> Response:
        """Show the member whom the token belongs to."""
        return Response(MeSerializer(self.member, context={"request": request}).data)


class MemberViewSet(TeamViewSet):
    queryset = Membership.objects.select_related("user", "team")
    serializer_class = MemberSerializer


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
        fields = {"name": site.name, "origins": site.origins} | serializer.validated_data
        sites.save_site(self.member, site, **fields)

    def perform_destroy(self, instance: Site) -> None:
        sites.delete_site(self.member, instance)

    @extend_schema(request=PrivacySerializer)
    @action(detail=True, methods=["patch"])
    def privacy(self, request: Request, pk: UUID) -> Response:
        """Change what may be recorded on the site. For owners."""
        site = self.get_object()
        self.member.require_owner()
        rules = PrivacySerializer(site).data | self.validated(PrivacySerializer)
        sites.set_privacy(self.member, site, **rules)
        return Response(SiteSerializer(site).data)
