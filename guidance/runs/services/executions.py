"""Passes observations to the engine, and stores its log and state."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from copy import copy
from functools import partial
from typing import get_args
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from core.errors import Forbidden, Invalid, NotFound
from core.language.text import fold
from core.messages import say
from core.protocol.messages import Capability, ReportScreen
from core.resolver.sameness import build_target, is_same_control
from core.screen.elements import Screen
from core.screen.urls import origin_matches
from guidance.engine import observations, writes
from guidance.engine.action_matching import performs
from guidance.engine.autopilot import transitions
from guidance.engine.commands import Command, Perform
from guidance.engine.compose_steps import is_due
from guidance.engine.observations import Acted, Answered, Observation, Performed, Picked, Pressed, Written
from guidance.engine.perception import observe
from guidance.engine.picks import create_pick, place_in_screenshot
from guidance.engine.screen_observation import ScreenObservation
from guidance.engine.state import ENGINE_VERSION, State
from guidance.engine.transitions import advance
from guidance.engine.working_ahead import observe_ahead
from guidance.runs import hooks
from guidance.runs.models import Execution, LogEntry, SeenScreen
from guidance.runs.services import browser_locks, compose_steps, logic_steps, permissions
from guidance.runs.services.finishing import finish
from guidance.runs.services.plans import apps_of, origins_of, plans_of
from infra.channel_layer import broadcast
from infra.prepared import JsonText, insert
from procedures.models import Step
from recorder.images import read_data_url
from recorder.perception import ocr
from recorder.services.screenshots import discard_unused
from teams.models import Membership
from teams.services.sites import require_recordable

Background = observations.Tick | observations.Ranked | observations.Advised | observations.Briefed
Reportable = (
    Acted | Performed | Answered | observations.RequestsHeld | Pressed | Background | observations.Restarted
)


def group_of(execution_id: UUID) -> str:
    return f"execution.{execution_id}"


def find_execution(member: Membership, execution_id: UUID) -> Execution:
    execution = Execution.objects.visible_to(member).select_related("version").filter(pk=execution_id).first()
    if execution is None:
        raise NotFound(say("There is no run with this id."), field="execution")
    return execution


def find_own_execution(member: Membership, execution_id: UUID) -> Execution:
    execution = find_execution(member, execution_id)
    if execution.user_id != member.user_id:
        raise Forbidden(say("This is someone else’s run."), field="execution")
    return execution


def known_capabilities(capabilities: Iterable[str]) -> str:
    return " ".join(each for each in get_args(Capability) if each in capabilities)


def set_capabilities(execution: Execution, capabilities: Iterable[str]) -> None:
    """Store the latest client's capabilities, so that the run asks only for what that client can do."""
    if (known := known_capabilities(capabilities)) != execution.capabilities:
        execution.capabilities = known
        execution.save(update_fields=["capabilities"])


def receive_screen(execution: Execution, message: ReportScreen) -> None:
    """Decode and report a screen. The caller deletes unused screens later, after it has replied."""
    base = execution.screen
    if message.changes and not (base and base.message_id == message.changes.base):
        base = execution.screens.filter(message_id=message.changes.base).first()
    screen = message.whole(base.screen if base else None)
    if message.screenshot and ocr.is_available():
        screen = ocr.with_text(screen, read_data_url(message.screenshot))
    report_screen(execution, screen, message_id=message.id)


def report_screen(execution: Execution, screen: Screen, *, message_id: str = "") -> None:
    if screen.app and (screen.url or screen.app not in apps_of(execution)):
        raise Invalid(say("This is not a window of one of the procedure’s apps."), field="screen.app")
    if not (screen.app or any(origin_matches(origin, screen.url) for origin in origins_of(execution))):
        raise Invalid(say("This page is not on one of the procedure’s sites."), field="screen.url")
    require_recordable(execution.team_id, screen.url, field="screen.url")
    with updating(execution):
        if is_step_in_app(execution, screen.app) and not execution.state.is_paused:
            store_screen(execution, _without_secrets(screen, execution.steps), message_id)
            evaluate_screen(execution)


def is_step_in_app(execution: Execution, app: str | None) -> bool:
    """Whether the open step is in this app. Of two clients in one run, only that app's is listened to."""
    return execution.status == "running" and plans_of(execution)[execution.state.index].applies_to_app(app)


def _without_secrets(screen: Screen, steps: Iterable[Step]) -> Screen:
    """Blank the fields that an editor marked as secret, which the client may not have masked."""
    secret = (
        step.parsed_target for step in steps if step.bound.enters and step.bound.enters.kind == "secret"
    )
    if not (labels := {fold(each.label) for each in secret if each and each.label}):
        return screen
    hidden = {"value": None, "filled": True, "secret": True}
    elements = [
        each.replace(state=each.now.replace(**hidden))
        if each.now.value and fold(each.label) in labels
        else each
        for each in screen.elements
    ]
    return screen.replace(elements=elements)


def store_screen(execution: Execution, screen: Screen, message_id: str = "") -> None:
    # Pass the id: a reference cycle would keep a finished run's screens in memory.
    row = SeenScreen(
        execution_id=execution.pk, team_id=execution.team_id, message_id=message_id, created_at=timezone.now()
    )
    row.screen, execution.screen = screen, row
    execution.defer(partial(insert, row, data=JsonText(screen.as_text())))
    execution.baseline = execution.baseline or execution.screen


def delete_unused_screens(execution: Execution) -> None:
    """Delete this execution's older screens that no log entry refers to."""
    if execution.screen and execution.baseline:
        earlier = execution.screens.filter(created_at__lt=execution.screen.created_at, entries=None)
        earlier.exclude(pk=execution.baseline.pk).only("pk", "execution").delete()


def report(execution: Execution, observation: Reportable, *, message_id: str = "") -> None:
    with updating(execution):
        if not execution.accepts_message(message_id):
            return
        if isinstance(observation, Acted) and not is_step_in_app(execution, observation.app):
            return
        if isinstance(observation, Acted) and _repeats_the_last_click(execution):
            evaluate_screen(execution)
        before = execution.state
        if isinstance(observation, Acted) and execution.client_can("choose"):
            # Using a candidate counts as choosing it.
            picked = choice_of(execution, observation.ref)
            if picked and execution.screen and performs(observation, before.specs[before.index]):
                described = place_in_screenshot(
                    picked.pick.target, before.attempt.described, execution.screen.screen
                )
                apply(execution, picked.replace(described=described))
        if isinstance(observation, Acted) and execution.screen and not execution.has_only_pixels:
            ahead = observe_ahead(execution.state, plans_of(execution), observation, execution.screen.screen)
            observation = observation.replace(ahead=ahead)
        after = apply(execution, observation, message_id)
        while after.attempt.is_hurried and _is_compose_due(execution):
            while _is_compose_due(execution):
                apply_written(execution, compose_steps.compose(execution))
            after = apply(execution, observation) if execution.status == "running" else execution.state
        is_immediate = not (isinstance(observation, Performed) and transitions.is_awaiting_answer(before))
        is_immediate = is_immediate and not (writes.is_waiting(before) and isinstance(observation, Acted))
        if isinstance(observation, Acted | Performed) and is_immediate and after.attempt.phase == "checking":
            execution.baseline = execution.screen
        if after.index < before.index and after.turn == before.turn:
            execution.step_url = _last_url_of_step(execution, after.index)
        is_moved = (after.index != before.index or after.turn != before.turn) and not isinstance(
            observation, Acted
        )
        is_undo_or_confirm = isinstance(observation, Pressed) and observation.button in ("undo", "confirm")
        is_reopened = is_undo_or_confirm or isinstance(observation, Answered)
        if (is_moved or (is_reopened and after != before)) and not execution.has_only_pixels:
            evaluate_screen(execution)


def _repeats_the_last_click(execution: Execution) -> bool:
    """Whether the open step clicks the last one's control again, which can happen before any new screen."""
    state = execution.state
    if state.status != "running" or state.attempt.phase != "looking" or state.outcomes[-1:] != ["unchecked"]:
        return False
    last, step = execution.steps[state.index - 1 : state.index + 1]
    is_again = (
        last.parsed_target
        and step.parsed_target
        and is_same_control(last.parsed_target, step.parsed_target, in_place=True)
    )
    return bool(is_again) and last.action == step.action == "click" and not execution.has_only_pixels


def _last_url_of_step(execution: Execution, step: int) -> str:
    for entry in execution.log.filter(step=step).exclude(screen=None).select_related("screen").reverse():
        observed = ScreenObservation.read(entry.observation)
        if entry.screen and observed.is_on_page and observed.target == "found":
            return entry.screen.screen.url or ""
    return ""


def choice_of(execution: Execution, ref: str | None) -> Picked | None:
    """Return the observation that this candidate was chosen, or None if `ref` is not a candidate."""
    state = execution.state
    if execution.screen is None or ref not in [each.ref for each in state.attempt.candidates]:
        return None
    screen = execution.screen.screen
    if (element := screen.element_with(ref)) is None:
        return None
    return Picked(step=state.index, pick=create_pick("chosen", build_target(element, screen), screen))


@contextmanager
def updating(execution: Execution) -> Iterator[None]:
    """Change the run. Then perform due compose steps, store it, call the hooks and broadcast.

    A socket's cached copy is changed with no transaction open, and raises `Stale` if the row has moved on.
    Any other copy is first locked and reloaded.
    """
    with ExitStack() as stack:
        if not execution.cached_by:
            stack.enter_context(transaction.atomic())
            execution.lock()
        execution.begin_change()
        revision = execution.revision
        if execution.state.is_piloted and (refusal := permissions.refusal_for(execution)):
            apply(execution, Pressed(button="hold", reason=refusal))
        yield
        _perform_due_steps(execution)
        if execution.cached_by:
            stack.enter_context(transaction.atomic())
        execution.store_change()
        for pressed in hooks.after_change(execution):
            apply(execution, pressed)
            execution.store_change()
        if execution.revision != revision:
            transaction.on_commit(lambda: _broadcast_change(execution))


def _perform_due_steps(execution: Execution) -> None:
    """Perform the steps that the server does by itself, for as long as one is open."""
    while _is_compose_due(execution) or logic_steps.is_due(execution):
        before = execution.state
        if before.spec.kind == "compose":
            apply_written(execution, compose_steps.compose(execution))
            continue
        is_a_webhook = before.spec.kind == "webhook"
        seen = (
            logic_steps.send_webhook(execution)
            if is_a_webhook
            else observe(before, plans_of(execution), Screen(), Screen())
        )
        if apply(execution, seen) == before:
            return
        if not execution.has_only_pixels:
            evaluate_screen(execution)


def _is_compose_due(execution: Execution) -> bool:
    """Whether to perform a compose step now. One that reads a value must wait for a screen."""
    state = execution.state
    return is_due(state) and bool(execution.screen or not execution.steps[state.index].bound.reads)


def apply_written(execution: Execution, written: Written) -> None:
    if apply(execution, written).index != written.step and not execution.has_only_pixels:
        evaluate_screen(execution)


def evaluate_screen(execution: Execution) -> None:
    """Apply the current screen to the open step, and to each next step while it completes them."""
    state, plans = execution.state, plans_of(execution)
    while state.status == "running" and execution.screen and execution.baseline:
        index = state.index
        screens = execution.baseline.screen, execution.screen.screen
        observed = observe(state, plans, *screens, is_observed=execution.client_can("effects"))
        state = apply(execution, observed)
        if state.attempt.is_found:
            execution.step_url = execution.screen.screen.url or ""
        if state.index == index:
            return


def apply(execution: Execution, observation: Observation, message_id: str = "") -> State:
    before = execution.state
    state, commands = advance(before, observation)
    is_passive = isinstance(observation, (ScreenObservation, Background))
    if state == before and (before.is_paused or is_passive):
        return state  # A page that keeps changing must not fill the log.
    _log(execution, observation, commands, message_id)
    execution.state = state
    if commands:
        # The hooks get the run as it is now. Later observations of the same message may move it on.
        execution.defer(partial(_carry_out, copy(execution), commands))
    if (shot := execution.screenshot) and not (state.status == "running" and state.attempt.described):
        execution.screenshot = None
        execution.defer(partial(discard_unused, [shot]))
    if transitions.is_awaiting_answer(state) and not before.attempt.autopilot.act:
        execution.baseline = execution.screen  # An act's result arrives after its effect.
    if state.index != before.index:
        execution.baseline = execution.screen
        if len({step.version_id for step in execution.steps[before.index : state.index + 1]}) > 1:
            execution.step_url = ""
    if before.pilot and not state.is_piloted and (before.is_piloted or state.status != "running"):
        execution.defer(partial(browser_locks.release, execution.pk))
    if state.status != "running":
        execution.finished_at = timezone.now()
        execution.is_verified = state.is_verified
        if before.status == "running":
            execution.defer(partial(finish, execution))
    return state


def _log(
    execution: Execution, observation: Observation, commands: Sequence[Command], message_id: str
) -> None:
    if message_id:
        execution.message_ids.add(message_id)
    execution.revision += 1
    entry = LogEntry(
        execution_id=execution.pk,
        team_id=execution.team_id,
        created_at=timezone.now(),
        seq=execution.revision,
        message_id=message_id,
        engine_version=ENGINE_VERSION,
        step=execution.state.index,
        commands=[command.as_json() for command in commands],
        screen_id=execution.screen_id if isinstance(observation, ScreenObservation) else None,
    )
    execution.defer(partial(insert, entry, observation=JsonText(observation.as_text())))


def _carry_out(execution: Execution, commands: Sequence[Command]) -> None:
    for command in commands:
        if isinstance(command, Perform):
            browser_locks.renew(execution.pk)
        hooks.on_command(execution, command)


def _broadcast_change(execution: Execution) -> None:
    message = {"type": "run.changed", "execution": str(execution.pk), "revision": execution.revision}
    broadcast(group_of(execution.pk), message, sender=execution.cached_by)
