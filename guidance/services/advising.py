"""Puts a run's trouble to the recovery adviser, in the background."""

from uuid import UUID

from core import limits
from core.llm import gateway
from guidance.advisers import recovery
from guidance.engine.state import Advised
from guidance.models import Execution
from guidance.services import executions
from guidance.services.plans import plan_of


def advise_recovery(execution_id: UUID) -> None:
    """The answer that needs no model comes first, so that nobody waits for one."""
    running = Execution.objects.filter(pk=execution_id, status="running")
    execution = running.first()
    if not (execution and execution.screen and execution.baseline and execution.state.attempt.is_stuck):
        return
    state, steps = execution.state, execution.steps
    situation = recovery.situation_of(
        state,
        list(map(plan_of, steps)),
        [each.words for each in steps],
        execution.baseline.screen,
        execution.screen.screen,
    )

    def tell(answer: recovery.Answer | None, *, by_model: bool) -> None:
        if answer and (current := running.first()):
            asked = {"step": state.index, "page": state.attempt.page, "question": state.attempt.consulted}
            executions.report(current, Advised.read({**asked, "advice": answer.advice, "by_model": by_model}))

    tell(recovery.advise(situation), by_model=False)
    tell(
        gateway.ask(execution.team_id, recovery.question(situation), seconds=limits.ADVICE_SECONDS),
        by_model=True,
    )
