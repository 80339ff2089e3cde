from typing import get_args
from uuid import UUID

from django_filters import CharFilter, FilterSet, UUIDFilter
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from automation.agent.models import Task, TaskStep
from automation.agent.services import budgets, drafts, tasks
from core import limits
from core.protocol.tasks import TaskOutcome
from infra.api.filters import Since
from teams.api.base import MemberView, TeamViewSet


class TaskConclusionSerializer(serializers.Serializer):
    words = serializers.CharField(help_text="The model's summary of the result.")
    evidence = serializers.CharField(allow_null=True, help_text="Null if the task is unverified.")
    doubt = serializers.CharField(allow_null=True)


class TaskSerializer(serializers.ModelSerializer[Task]):
    user = serializers.EmailField(source="user.email")
    plan = serializers.ListField(source="state.plan", child=serializers.CharField())
    writes = serializers.IntegerField(source="state.writes", help_text="Steps that may have changed data.")
    conclusion = TaskConclusionSerializer(source="state.conclusion", allow_null=True)

    class Meta:
        model = Task
        fields = [
            "id",
            "goal",
            "user",
            "site",
            "status",
            "plan",
            "writes",
            "conclusion",
            "draft",
            "created_at",
            "finished_at",
        ]


class TaskStepSerializer(serializers.ModelSerializer[TaskStep]):
    tool = serializers.CharField(source="step.tool", help_text="`person` or `remark` if the person did it.")
    words = serializers.CharField(source="step.words")
    thought = serializers.CharField(source="step.thought")
    outcome = serializers.CharField(
        source="step.outcome", help_text=f"One of {', '.join(get_args(TaskOutcome))}."
    )
    effect = serializers.CharField(source="step.effect")

    class Meta:
        model = TaskStep
        fields = [
            "number",
            "tool",
            "words",
            "thought",
            "outcome",
            "effect",
            "is_a_write",
            "run",
            "created_at",
        ]


class TaskFilter(FilterSet):
    site = UUIDFilter()
    status = CharFilter()
    user = CharFilter("user__email", "iexact")
    since = Since()


class TaskViewSet(TeamViewSet):
    """The agent's tasks. The client that performs a task starts it over the socket."""

    queryset = Task.objects.select_related("user").defer("screen_data")
    serializer_class = TaskSerializer
    filterset_class = TaskFilter

    @extend_schema(responses=TaskStepSerializer(many=True), filters=False)
    @action(detail=True)
    def steps(self, request: Request, pk: UUID) -> Response:
        return self.paginate(self.get_object().steps.defer("screen_data"), TaskStepSerializer, "number")

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def stop(self, request: Request, pk: UUID) -> Response:
        tasks.stop(self.get_object().pk)
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def save(self, request: Request, pk: UUID) -> Response:
        """Save the task as a draft procedure. The response's `draft` is the procedure's id."""
        drafts.save_as_draft(self.member, self.get_object())
        return self.retrieve(request)


class BudgetSerializer(serializers.Serializer):
    tokens = serializers.IntegerField(
        min_value=0, max_value=limits.AGENT_TOKENS_AT_MOST, help_text="The limit for one calendar month."
    )
    used = serializers.IntegerField(read_only=True, help_text="Tokens used this month.")


class BudgetView(MemberView):
    @extend_schema(responses=BudgetSerializer)
    def get(self, request: Request) -> Response:
        return Response(BudgetSerializer(budgets.get_spending(self.member.team_id)).data)

    @extend_schema(request=BudgetSerializer, responses=BudgetSerializer)
    def put(self, request: Request) -> Response:
        self.member.require_owner()
        budgets.set_budget(self.member, self.validated(BudgetSerializer)["tokens"])
        return self.get(request)
