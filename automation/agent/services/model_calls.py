"""The job that asks the model for one call, and applies it to the task."""

from collections.abc import Sequence
from uuid import UUID

from automation.agent.engine import calls, prompt, transitions
from automation.agent.engine.calls import Call, Offer
from automation.agent.engine.state import State
from automation.agent.models import Task, TaskStep
from automation.agent.services import budgets, delegation, tasks
from core.messages import say
from core.screen.elements import Screen
from core.screen.text_eraser import Eraser
from infra.llm import gateway
from recorder.services.redaction import erase_from

SHORTEST_PASSWORD = 4
NO_ANSWER = say("The model gave no answer that I could use.")


def think(task_id: UUID) -> None:
    """Ask the model for the task's next call. Safe to repeat: only the first answer for a turn counts."""
    asked = Task.objects.select_related("site").filter(pk=task_id).first()
    if asked is None or not _is_thinking(asked.state) or (planned := asked.screen) is None:
        return
    is_spent, offers = budgets.get_spending(asked.team_id).is_spent, delegation.offers_for(asked)
    may_ask = not (is_spent or tasks.refusal_for(asked))
    call = gateway.ask(asked.team_id, _question(asked, planned, offers)) if may_ask else None
    with tasks.locked_update(task_id) as task:
        if not (_is_thinking(task.state) and task.state.turn == asked.state.turn):
            return
        if call is None:
            task.state = task.state.hold(budgets.SPENT if is_spent else NO_ANSWER)
        else:
            task.state = _apply_call(call, task, planned, offers)
    is_secret = call and call.tool == "type" and calls.named_by(call.element, planned).is_secret
    if call and is_secret and not asked.state.secret_named(call.value):
        _erase_password(task_id, call.value)


def _erase_password(task_id: UUID, password: str) -> None:
    """Erase what the model typed into a secret field. That finds a password given in any language."""
    if len(password) >= SHORTEST_PASSWORD:
        erase_from(Task.objects.filter(pk=task_id), Eraser([password]), "goal", "snapshot")
        erase_from(TaskStep.objects.filter(task=task_id), Eraser([password]), "data")


def _is_thinking(state: State) -> bool:
    return state.is_working and state.phase == "thinking"


def _question(task: Task, screen: Screen, offers: Sequence[Offer]) -> gateway.Question[Call]:
    return gateway.Question(
        purpose=budgets.PURPOSE,
        instructions=prompt.instructions_for(task.goal, task.state),
        data=prompt.data_for(task.goal, task.state, screen, offers),
        answer_type=Call,
        validate=lambda call: calls.validate_call(call, screen, task.site.origins, offers),
    )


def _apply_call(call: Call, task: Task, planned: Screen, offers: Sequence[Offer]) -> State:
    now = task.screen or planned
    state, goes_ahead = transitions.on_call(task.state, call, planned, now)
    if not goes_ahead:
        return state
    if call.tool in calls.ACTIONS:
        return transitions.act(state, call, planned, now, task.site.origins)
    if call.tool == "use_procedure":
        return delegation.begin(task, state, call, calls.offer_in(call, offers))
    if call.tool == "done":
        with_screens = task.steps.exclude(screen_data=None)
        rows = with_screens.first(), with_screens.filter(is_a_write=True).last()
        earlier = [row.screen for row in rows if row and row.screen]
        return transitions.finish(state, call, earlier or [now], now)
    return transitions.on_other_call(state, call)
