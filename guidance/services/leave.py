"""Whether a run may be done for its person."""

from core.protocol.acting import Feature
from core.teams.models import Membership
from guidance.models import Execution
from guidance.services import allowances

FEATURES: dict[str, Feature] = {Execution.Starter.BATCH: "batches", Execution.Starter.AGENT: "agent"}


def refusal_for(execution: Execution) -> str | None:
    """Whoever can run the server's commands needs no owner's leave."""
    if execution.is_headless:
        return None
    member = Membership.objects.filter(team=execution.team_id, user=execution.user_id).first()
    if member is None:
        return "You are no longer in this team."
    sites = list({step.site: None for step in execution.steps if step.site})
    return allowances.refusal(member, FEATURES.get(execution.starter, "autopilot"), sites)
