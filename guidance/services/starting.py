"""Begins a run, at its first step or at the one that someone has got to."""

from collections.abc import Iterator, Mapping, Sequence
from uuid import UUID

from core.errors import Conflict, Forbidden, Invalid, NotFound
from core.screen.urls import origin_of
from core.teams.models import Membership, Site
from guidance.engine import writing
from guidance.engine.state import State, Value
from guidance.models import Execution
from guidance.services import executions
from guidance.services.plans import rules_of
from procedures.models import Procedure, Step, Version
from procedures.services.drafts import trial_of
from procedures.services.including import laid_out


def start(
    member: Membership,
    procedure_id: UUID,
    *,
    request_id: str,
    origin: str | None = None,
    inputs: Mapping[str, str] | None = None,
    join_at: UUID | None = None,
    draft: bool = False,
) -> Execution:
    procedure = Procedure.objects.visible_to(member).filter(pk=procedure_id).first()
    if procedure is None:
        raise NotFound("There is no procedure with this id.", field="procedure")
    if procedure.archived_at:
        raise Conflict("This procedure has been archived.", field="procedure")
    version = trial_of(member, procedure) if draft or procedure.published is None else procedure.published
    steps = laid_out(version)
    sites = {site for site in (procedure.site, *(step.site for step in steps)) if site}
    if origin and not any(site.covers(origin) for site in sites):
        raise Invalid("This is not an address of the procedure’s site.", field="origin")
    if procedure.site and procedure.site.capture == Site.Capture.NEVER:
        raise Forbidden(
            f"An owner has ruled that “{procedure.site}” is never read, so nobody can be guided there.",
            field="procedure",
        )
    given = list(_given(version, inputs or {}))
    state = State(rules=rules_of(steps), values=given, joined_at=_index_of(join_at, steps)).at_the_start
    default = procedure.site.exact_origins[:1] if procedure.site else []
    paths = [[str(each.pk) for each in (*step.includers, step)] for step in steps]
    execution = Execution.objects.get_or_create(
        team=member.team,
        user=member.user,
        request_id=request_id,
        defaults={
            "version": version,
            "outline": paths if any(step.includers for step in steps) else [],
            "origin": origin_of(origin) or next(iter(default), ""),
            "status": state.status,
            "snapshot": state.as_json(),
        },
    )[0]
    if writing.is_due(execution.state):
        with executions.changing(execution):
            pass  # It does the steps that write.
    return execution


def _index_of(key: UUID | None, steps: Sequence[Step]) -> int:
    """Nobody joins beyond a question, on whose answer the rest depends."""
    for index, step in enumerate(steps):
        if key in (None, step.key, *(each.key for each in step.includers)) or step.options:
            return index
    raise Conflict("This step is no longer in the procedure. Start it from the beginning.", field="join_at")


def _given(version: Version, inputs: Mapping[str, str]) -> Iterator[Value]:
    slots = {slot.key: slot for slot, _ in version.inputs}
    for key, value in inputs.items():
        if key not in slots:
            raise Invalid(f"Its inputs are: {', '.join(slots) or 'none'}.", field=f"inputs.{key}")
        if slots[key].kind != "text":
            raise Invalid("The person gives this one to the app themselves.", field=f"inputs.{key}")
        if value.strip():
            yield Value(key=key, value=value.strip())
