from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from automation import services
from teams.access import get_visible
from teams.api.base import MemberView
from teams.models import Role, Site


class AllowancesSerializer(serializers.Serializer):
    """For each feature, the lowest role that may use it on the site."""

    autopilot = serializers.ChoiceField(Role.choices, allow_null=True, required=False)
    batches = serializers.ChoiceField(Role.choices, allow_null=True, required=False)
    agent = serializers.ChoiceField(Role.choices, allow_null=True, required=False)
    calls = serializers.ChoiceField(Role.choices, allow_null=True, required=False)
    schedules = serializers.ChoiceField(Role.choices, allow_null=True, required=False)


class SwitchSerializer(serializers.Serializer):
    is_stopped = serializers.BooleanField(help_text="All automation is off, whatever the sites allow.")


class PermissionsView(MemberView):
    @extend_schema(responses=AllowancesSerializer)
    def get(self, request: Request, pk: UUID) -> Response:
        return Response(services.roles_on(get_visible(Site, self.member, pk=pk)))

    @extend_schema(request=AllowancesSerializer, responses=AllowancesSerializer)
    def patch(self, request: Request, pk: UUID) -> Response:
        site = get_visible(Site, self.member, pk=pk)
        self.member.require_owner()
        services.set_permissions(self.member, site, self.validated(AllowancesSerializer))
        return Response(services.roles_on(site))


class SwitchView(MemberView):
    @extend_schema(responses=SwitchSerializer)
    def get(self, request: Request) -> Response:
        return Response({"is_stopped": self.member.team.automation_is_stopped})

    @extend_schema(request=SwitchSerializer, responses=SwitchSerializer)
    def put(self, request: Request) -> Response:
        self.member.require_owner()
        services.set_stopped(self.member, (wanted := self.validated(SwitchSerializer))["is_stopped"])
        return Response(wanted)
