from uuid import UUID

from django.http import HttpResponse
from django_filters import FilterSet, UUIDFilter
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from automation.checks.models import Check, CheckResult
from automation.checks.services import checks
from automation.checks.views import junit_response
from teams.api.base import TeamViewSet


class CheckedStepSerializer(serializers.Serializer):
    number = serializers.IntegerField()
    text = serializers.CharField()
    outcome = serializers.CharField(
        help_text="`verified`, `unchecked` or `omitted` as in a run, or `found`, `broken` or `unreached`."
    )
    has_changed = serializers.BooleanField(help_text="Its control is not as it was recorded.")


class CheckResultSerializer(serializers.ModelSerializer[CheckResult]):
    title = serializers.CharField(source="procedure.__str__")
    summary = serializers.CharField(help_text="The verdict with how far it got: “Passed up to step 4 of 6”.")
    steps = CheckedStepSerializer(source="parsed_steps", many=True)
    kept_back = serializers.ListField(source="requests", child=serializers.CharField())

    class Meta:
        model = CheckResult
        fields = ["procedure", "title", "execution", "verdict", "summary", "reason", "steps", "kept_back"]
        fields += ["seconds"]


class CheckSerializer(serializers.ModelSerializer[Check]):
    status = serializers.CharField(help_text="`waiting`, `running`, `finished` or `stopped`.")
    results = CheckResultSerializer(many=True)

    class Meta:
        model = Check
        fields = ["id", "schedule", "origin", "goes_through", "status", "problem", "results"]
        fields += ["created_at", "finished_at"]


class CheckFilter(FilterSet):
    schedule = UUIDFilter()


class CheckViewSet(TeamViewSet):
    """Checks, for editors and owners. One that `stepmark check` started has no schedule."""

    queryset = Check.objects.all()
    serializer_class = CheckSerializer
    filterset_class = CheckFilter

    @extend_schema(responses={(200, "application/xml"): OpenApiTypes.STR})
    @action(detail=True)
    def junit(self, request: Request, pk: UUID) -> HttpResponse:
        return junit_response(self.get_object())

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def stop(self, request: Request, pk: UUID) -> Response:
        checks.stop(self.member, self.get_object())
        return self.retrieve(request)
