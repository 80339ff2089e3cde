"""Starts a run, at its first step or at one that the person has already reached."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from functools import partial
from uuid import UUID

from django.db import IntegrityError, transaction
from django.utils import timezone

from core import limits
from core.errors import Conflict, Forbidden, Invalid, NotFound
from core.messages import say
from core.screen.urls import origin_of
from guidance.engine import compose_steps
from guidance.engine.state import State
from guidance.runs.models import Execution
from guidance.runs.services import executions
from guidance.runs.services.inputs import left_empty, parse_inputs
from guidance.runs.services.plans import apps_of, specs_of
from infra.channel_layer import broadcast
from infra.prepared import insert
from procedures.models import Procedure, Step
from procedures.services.drafts import ensure_trial
from procedures.services.includes import expand_for
from teams.models import Membership, Site
from teams.services import logins


def start(
    member: Membership,
    procedure_id: UUID,
    *,
    request_id: str,
    origin: str | None = None,
    inputs: Mapping[str, str] | None = None,
    join_at: UUID | None = None,
    draft: bool = False,
    capabilities: Sequence[str] = (),
    starter: Execution.Starter = Execution.Starter.PERSON,
    is_on_server: bool = False,
) -> Execution:
    """Create an execution, or return this request's. For a command, any origin may replace the site's."""
    procedures = Procedure.objects.visible_to(member).select_related("published", "site")
    procedure = next(iter(procedures.filter(pk=procedure_id).order_by()), None)
    if procedure is None:
        raise NotFound(say("There is no procedure with this id."), field="procedure")
    if procedure.archived_at:
        raise Conflict(say("This procedure has been archived."), field="procedure")
    version = ensure_trial(member, procedure) if draft or procedure.published is None else procedure.published
    steps = expand_for(member, version)
    sites = {site for site in (procedure.site, *(step.site for step in steps)) if site}
    keeps_to_origin = bool(origin) and starter in Execution.WITH_OWN_BROWSER
    if keeps_to_origin and ("*" in origin_of(origin) or not origin_of(origin)):
        raise Invalid(say("Give an address such as https://staging.example.com."), field="origin")
    if origin and not keeps_to_origin and not any(site.covers(origin) for site in sites):
        raise Invalid(say("This is not an address of the procedure’s site."), field="origin")
    if procedure.site and procedure.site.capture == Site.Capture.NEVER:
        reason = say(
            "An owner has ruled that “{site}” is never read, so nobody can be guided there.",
            site=procedure.site,
        )
        raise Forbidden(reason, field="procedure")
    values = list(parse_inputs(steps, inputs or {}))
    empty, joined_at = dict.fromkeys(left_empty(steps, inputs or {}), True), _join_index(join_at, steps)
    state = State(specs=specs_of(steps), values=values, joined_at=joined_at, left_empty=empty).initial
    if state.status != "running":
        raise Invalid(say("With these inputs left empty, no step is left to do."), field="inputs")
    default = procedure.site.exact_origins[:1] if procedure.site else []
    paths = [[str(each.pk) for each in (*step.includers, step)] for step in steps]
    execution = Execution(
        team=member.team,
        user=member.user,
        created_at=timezone.now(),
        request_id=request_id,
        version=version,
        outline=paths if any(step.includers for step in steps) else [],
        origin=origin_of(origin) or next(iter(default), ""),
        keeps_to_origin=keeps_to_origin,
        starter=starter,
        capabilities=executions.known_capabilities(capabilities),
    )
    execution.starts_on_server = is_on_server
    execution.steps, execution.message_ids, execution.state = steps, set(), state
    try:
        with transaction.atomic():
            insert(execution)
    except IntegrityError:
        execution = Execution.objects.get(team=member.team, user=member.user, request_id=request_id)
    if apps_of(execution) and starter == Execution.Starter.PERSON:
        transaction.on_commit(partial(broadcast, logins.channel_group(member.user_id), {"type": "run.begun"}))
    if compose_steps.is_due(execution.state) or execution.state.specs[0].is_logic:
        with executions.updating(execution):
            pass  # `updating` performs the steps that need no page.
    return execution


def find_desktop_run(member: Membership) -> Execution | None:
    """Return the member's latest run if it is still running and has steps in desktop apps."""
    since = timezone.now() - timedelta(seconds=limits.SESSION_SECONDS)
    own = Execution.objects.visible_to(member).filter(user=member.user_id, starter=Execution.Starter.PERSON)
    latest = own.filter(created_at__gt=since).first()
    return latest if latest and latest.status == "running" and apps_of(latest) else None


def _join_index(key: UUID | None, steps: Sequence[Step]) -> int:
    """Return the index at which to join. It is never past a question, whose answer later steps need."""
    for index, step in enumerate(steps):
        if (
            key in (None, step.key, *(each.key for each in step.includers))
            or step.options
            or step.parsed_logic
        ):
            return index
    raise Conflict(
        say("This step is no longer in the procedure. Start it from the beginning."), field="join_at"
    )
