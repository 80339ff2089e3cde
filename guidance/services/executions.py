"""Feeds the engine, and keeps its log and snapshot."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.db import transaction
from django.utils import timezone
from redis import RedisError

from core.errors import Conflict, Forbidden, Invalid, NotFound
from core.protocol.messages import ReportScreen
from core.screen.elements import Screen
from core.screen.urls import origin_matches, origin_of
from core.teams.models import Membership, Site
from core.teams.sites import require_readable
from guidance.engine.perception import observe
from guidance.engine.rules import advance
from guidance.engine.state import ENGINE_VERSION, Acted, Observation, Pressed, Seen, State, Tick
from guidance.models import Execution, SeenScreen
from guidance.services.plans import origins_of, plan_of
from procedures.models import Procedure
from recorder.images import read_data_url
from recorder.perception import ocr

logger = logging.getLogger(__name__)


def group_of(execution_id: UUID) -> str:
    return f"execution.{execution_id}"


def find_execution(member: Membership, execution_id: UUID) -> Execution:
    execution = Execution.objects.visible_to(member).select_related("version").filter(pk=execution_id).first()
    if execution is None:
        raise NotFound("There is no run with this id.", field="execution")
    return execution


def own_execution(member: Membership, execution_id: UUID) -> Execution:
    execution = find_execution(member, execution_id)
    if execution.user_id != member.user_id:
        raise Forbidden("This is someone else’s run.", field="execution")
    return execution


def start(member: Membership, procedure_id: UUID, *, request_id: str, origin: str | None = None) -> Execution:
    procedure = Procedure.objects.visible_to(member).filter(pk=procedure_id).first()
    if procedure is None:
        raise NotFound("There is no procedure with this id.", field="procedure")
    if procedure.published is None:
        raise Conflict("Publish this procedure before running it.", field="procedure")
    if origin and not (procedure.site and procedure.site.covers(origin)):
        raise Invalid("This is not an address of the procedure’s site.", field="origin")
    if procedure.site and procedure.site.capture == Site.Capture.NEVER:
        raise Forbidden(
            f"An owner has ruled that “{procedure.site}” is never read, so nobody can be guided there.",
            field="procedure",
        )
    state = State(rules=[plan_of(step).rule for step in procedure.published.steps.select_related("site")])
    default = procedure.site.exact_origins[:1] if procedure.site else []
    return Execution.objects.get_or_create(
        team=member.team,
        user=member.user,
        request_id=request_id,
        defaults={
            "version": procedure.published,
            "origin": origin_of(origin) or next(iter(default), ""),
            "status": state.status,
            "snapshot": state.as_json(),
        },
    )[0]


def receive_screen(execution: Execution, message: ReportScreen) -> None:
    base = execution.screens.filter(message_id=message.changes.base).first() if message.changes else None
    screen = message.whole(base.screen if base else None)
    if message.screenshot and ocr.is_available():
        screen = ocr.with_text(screen, read_data_url(message.screenshot))
    report_screen(execution, screen, message_id=message.id)


def report_screen(execution: Execution, screen: Screen, *, message_id: str = "") -> None:
    if not any(origin_matches(origin, screen.url) for origin in origins_of(execution)):
        raise Invalid("This page is not on one of the procedure’s sites.", field="screen.url")
    require_readable(execution.team_id, screen.url, field="screen.url")
    with _changing(execution):
        if execution.status != "running":
            return
        previous = execution.screen
        execution.screen = execution.screens.create(
            team_id=execution.team_id, message_id=message_id, data=screen.as_json()
        )
        execution.screen.screen = screen
        execution.baseline = execution.baseline or execution.screen
        _look(execution)
        if previous and previous != execution.baseline:
            SeenScreen.objects.filter(pk=previous.pk, entries=None).delete()


def report(execution: Execution, observation: Acted | Pressed | Tick, *, message_id: str = "") -> None:
    with _changing(execution):
        if execution.status != "running" or (
            message_id and execution.log.filter(message_id=message_id).exists()
        ):
            return
        before = execution.state
        after = _apply(execution, observation, message_id)
        if isinstance(observation, Acted) and after.attempt.phase == "checking":
            execution.baseline = execution.screen
        if after.index != before.index and isinstance(observation, Pressed):
            _look(execution)


@contextmanager
def _changing(execution: Execution) -> Iterator[None]:
    """Holds the run's row, saves it, and wakes whoever is watching."""
    with transaction.atomic():
        steps = execution.steps
        execution.refresh_from_db(from_queryset=Execution.objects.select_for_update())
        execution.steps = steps
        revision = execution.revision
        yield
        execution.save()
        if execution.revision != revision:
            transaction.on_commit(lambda: _announce(execution))


def _look(execution: Execution) -> None:
    """One screen may complete a step and show that the next is done as well."""
    state, plans = execution.state, [plan_of(step) for step in execution.steps]
    while state.status == "running" and execution.screen and execution.baseline:
        index = state.index
        seen = observe(index, plans, execution.baseline.screen, execution.screen.screen)
        state = _apply(execution, seen)
        if state.attempt.is_found:
            execution.step_url = execution.screen.screen.url or ""
        if state.index == index:
            return


def _apply(execution: Execution, observation: Observation, message_id: str = "") -> State:
    before = execution.state
    state, commands = advance(before, observation)
    if state == before and isinstance(observation, Seen | Tick):
        return state  # A page that never rests must not fill the log.
    execution.revision += 1
    execution.log.create(
        team_id=execution.team_id,
        seq=execution.revision,
        message_id=message_id,
        engine_version=ENGINE_VERSION,
        step=before.index,
        observation=observation.as_json(),
        commands=[command.as_json() for command in commands],
        screen=execution.screen if isinstance(observation, Seen) else None,
    )
    execution.snapshot, execution.status = state.as_json(), state.status
    if state.index != before.index:
        execution.baseline = execution.screen
    if state.status != "running":
        execution.finished_at = timezone.now()
    return state


def _announce(execution: Execution) -> None:
    message = {"type": "run.changed", "execution": str(execution.pk), "revision": execution.revision}
    try:
        async_to_sync(get_channel_layer().group_send)(group_of(execution.pk), message)
    except (RedisError, OSError) as error:
        logger.warning("Could not tell watchers about a run: %s", error)
