"""The server's part in steps with logic: what a client has to report, and sending a webhook."""

from functools import partial

from django.conf import settings

from core.messages import say
from core.protocol.run_view import LoopView, PageQuery
from core.screen.elements import Element
from guidance.engine.logic_state import Option
from guidance.engine.observations import Sent
from guidance.runs.models import Execution
from guidance.runs.services import compose_steps, results
from guidance.runs.services.plans import plans_of
from procedures.models import Step
from procedures.services.publishing import webhook_payload
from teams.notifications.models import Event
from teams.notifications.services import webhooks

NO_WEBHOOK = say("No webhook takes what steps send. An owner can add one under Settings, Webhooks.")
OPTIONS: dict[Option, str] = {
    "yes": say("Yes"),
    "no": say("No"),
    "go_on": say("Go on from this page"),
    "leave_out": say("Leave those rows out"),
    "no_more": say("There are no more rows"),
    "try_again": say("Try again"),
}


def answers_of(step: Step) -> list[str]:
    """Return the labels of a step's answers. A decision's are Stepmark's words, and a question's are not."""
    return [OPTIONS["yes"], OPTIONS["no"]] if step.kind == Step.Kind.DECIDE else list(step.options)


def is_due(execution: Execution) -> bool:
    """Whether the open step has logic that needs no page, and has not been tried."""
    state = execution.state
    if state.status != "running" or state.is_paused or not state.spec.is_logic:
        return False
    has_no_page = bool(state.spec.items) and not any(each.site_id for each in execution.steps)
    return state.attempt.phase == "looking" and (has_no_page or not state.spec.needs_page)


def send_webhook(execution: Execution) -> Sent:
    """Queue the deliveries with the run's change, so that a crash neither loses nor repeats them."""
    state, version = execution.state, execution.version
    if execution.is_a_check:
        return Sent(step=state.index, is_left_out=True)
    if not webhooks.is_subscribed(execution.team_id, Event.STEP):
        return Sent(step=state.index, problem=NO_WEBHOOK)
    facts = {
        "execution": str(execution.pk),
        "execution_url": settings.OWN_URL + execution.get_absolute_url(),
        "user": execution.user.email,
        "step": state.index + 1,
        "name": state.spec.logic.text if state.spec.logic else "",
        "values": state.known,
        "vars": compose_steps.variables_of(execution),
        "tables": [each.as_json() for each in results.tables_of(execution)],
    }
    data = webhook_payload(version) | facts
    execution.defer(partial(webhooks.queue_event, Event.STEP, version.procedure, data))
    return Sent(step=state.index)


def page_query(execution: Execution) -> PageQuery | None:
    """Ask for the open step's lists or, in a loop's row, for the loop's, which tell namesakes apart."""
    state = execution.state
    is_own = bool(state.spec.is_logic and state.spec.needs_page and not state.spec.items)
    at = state.index if is_own or not state.loop else state.loop.step
    step, plan = execution.steps[at], plans_of(execution)[at]
    if not (is_own or step.is_about_a_list):
        return None
    query = PageQuery(step=at + 1, turn=state.turn or 0, wants_quiet=is_own, wants_lists=step.is_about_a_list)
    if plan.logic and plan.logic.test == "row":
        operands = plan.binding.operands
        query = query.replace(sought=state.known_plain.get(operands[0].key) if operands else plan.logic.text)
    if plan.target and plan.target.in_list:
        query = query.replace(rows=plan.target.in_list.selector)
    elif seen := state.loop or state.walk:
        query = query.replace(rows=seen.selector or None)
    if plan.rows_from and plan.rows_from.target:
        control = plan.rows_from.target.control
        query = query.replace(control=Element(role=control.role, name=control.name, xpath=control.xpath))
    if is_own and state.walk and (move := state.walk.move) and move.kind in ("down", "top"):
        return query.replace(scroll=move.kind, xpath=move.start.listed and move.start.listed.xpath)
    return query


def loop_view(execution: Execution) -> LoopView | None:
    if not ((loop := execution.state.loop) and loop.row):
        return None
    total = len(loop.rows)
    return LoopView(number=total - len(loop.waiting) + 1, total=total, name=loop.row.name)
