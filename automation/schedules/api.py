import json
from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from automation.checks.api import CheckSerializer
from automation.checks.models import Check
from automation.schedules.models import Schedule
from automation.schedules.services import schedules
from core import limits
from infra.api.fields import ModelSerializer, TextField, VisibleField
from teams.access import get_visible
from teams.api.base import TeamViewSet
from teams.models import Site


@extend_schema_field({"type": "string", "pattern": r"^\d\d:\d\d(:\d\d)?$"})
class TimeOfDayField(serializers.TimeField):
    """A time with no offset, unlike OpenAPI's own `time` format."""


class ScheduleSerializer(ModelSerializer):
    site = VisibleField(queryset=Site.objects.all())
    origin = TextField(max_length=300, required=False, help_text="By default the site's first.")
    at = TimeOfDayField(required=False, help_text="In the server’s time zone. Hourly uses only minutes.")
    inputs = serializers.DictField(child=TextField(max_length=limits.VALUE_CHARS), required=False)
    allowed = serializers.ListField(child=TextField(max_length=limits.URL_CHARS), required=False)
    login = serializers.JSONField(
        write_only=True, required=False, allow_null=True, help_text="A saved login. Null deletes it."
    )
    secrets = serializers.DictField(
        child=TextField(max_length=limits.VALUE_CHARS, allow_null=True, trim_whitespace=False),
        write_only=True,
        required=False,
        help_text="Secrets by input key. Null deletes one, and those that are not named stay.",
    )
    has_login = serializers.BooleanField(read_only=True)
    secret_names = serializers.ListField(child=serializers.CharField(), read_only=True)

    class Meta:
        model = Schedule
        fields = ["id", "site", "origin", "every", "at", "next_at", "goes_through", "step_seconds", "inputs"]
        fields += ["allowed", "login", "secrets", "has_login", "secret_names", "created_at"]
        validators: list[Any] = []

    def validate_login(self, login: object) -> str:
        return "" if login is None else json.dumps(login)


class ScheduleViewSet(
    mixins.CreateModelMixin, mixins.UpdateModelMixin, mixins.DestroyModelMixin, TeamViewSet
):
    """Schedules. Editors can read them, and owners change them. Logins and secrets are never returned."""

    queryset = Schedule.objects.all()
    serializer_class = ScheduleSerializer

    def get_serializer(self, *args: Any, **kwargs: Any) -> Any:
        if "data" in kwargs:
            self.member.require_owner()
        return super().get_serializer(*args, **kwargs)

    def perform_create(self, serializer: Any) -> None:
        fields = serializer.validated_data
        serializer.instance = schedules.save_schedule(self.member, serializer.instance, **fields)

    perform_update = perform_create

    def perform_destroy(self, instance: Schedule) -> None:
        schedules.delete_schedule(self.member, instance)

    @extend_schema(request=None, responses={202: CheckSerializer})
    @action(detail=True, methods=["post"])
    def check(self, request: Request, pk: UUID) -> Response:
        """Start a check now. If one is under way, return that one."""
        check = schedules.check_now(self.member, self.get_object())
        return Response(CheckSerializer(get_visible(Check, self.member, pk=check.pk)).data, status=202)
