"""How many tokens a team lets the agent spend in a month."""

from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from django.db.models import F, Sum
from django.utils import timezone

from automation.agent.models import Budget
from core import limits
from core.messages import say, say_count
from infra.llm.models import ModelCall
from teams import activity
from teams.models import Membership

PURPOSE = "agent_step"
SPENT = say("The agent has used this month’s tokens. An owner can allow more under Settings, Automation.")


@dataclass(frozen=True)
class Spending:
    tokens: int
    used: int

    @property
    def is_spent(self) -> bool:
        return self.used >= self.tokens


def get_spending(team_id: UUID) -> Spending:
    now = timezone.localtime(timezone=timezone.get_default_timezone())
    since = now.replace(day=1, hour=0, minute=0, second=0, microsecond=0)
    calls = ModelCall.objects.filter(team=team_id, purpose=PURPOSE, created_at__gte=since)
    used = calls.aggregate(used=Sum(F("prompt_tokens") + F("completion_tokens"), default=0))["used"]
    budget = Budget.objects.filter(team=team_id).first()
    return Spending(budget.tokens if budget else limits.AGENT_TOKENS_A_MONTH, used)


@transaction.atomic
def set_budget(owner: Membership, tokens: int) -> None:
    owner.require_owner()
    if tokens != get_spending(owner.team_id).tokens:
        Budget.objects.update_or_create(team=owner.team, defaults={"tokens": tokens})
        line = say_count(
            "allowed the agent {count:,} tokens a month.",
            "allowed the agent {count:,} tokens a month.",
            tokens,
        )
        activity.log(owner, activity.Kind.ACCESS, line)
