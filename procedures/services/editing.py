"""Every change goes to the draft, which starts as a copy of the published version."""

import uuid
from collections.abc import Iterable, Sequence
from typing import Any, Literal

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from core import limits
from core.errors import Conflict, Invalid, NotFound
from core.screen.bindings import Binding
from core.screen.conditions import Condition, ElementValue, read_conditions
from core.screen.elements import Screen
from core.teams.models import Membership, User
from procedures.models import Answer, Procedure, Step, Version
from procedures.services import branching, catalogue, including
from recorder.mining import wording
from recorder.models import Screenshot
from recorder.services.screenshots import discard_unused

Checks = Literal["preconditions", "success_conditions"]


@transaction.atomic
def edit_details(
    member: Membership,
    procedure: Procedure,
    *,
    title: str | None = None,
    description: str | None = None,
    phrases: str | None = None,
) -> Version:
    draft = draft_of(member, procedure)
    if title is not None:
        draft.title = _required(title, "title", 200)
    if description is not None:
        draft.description = description.strip()
    if phrases is not None:
        draft.phrases = "\n".join(filter(None, map(str.strip, phrases.splitlines())))
    draft.save()
    return draft


@transaction.atomic
def add_step(
    member: Membership,
    procedure: Procedure,
    *,
    kind: str,
    after: uuid.UUID | None = None,
    instruction: str = "",
    options: Sequence[str] = (),
    included: Procedure | None = None,
) -> Step:
    """One that is written rather than recorded. It goes first, unless it is to go `after` another."""
    draft = draft_of(member, procedure)
    position = _draft_step(member, procedure, after).position + 1 if after else 0
    step = Step(team=member.team, version=draft, position=position, kind=kind, action="other")
    if kind == Step.Kind.PROCEDURE:
        if included is None or included.published is None:
            raise Invalid("Choose a published procedure.", field="included")
        step.included, instruction = included, instruction.strip() or f"Do “{included}”."
    if kind == Step.Kind.QUESTION:
        branching.set_options(step, options)
    step.instruction = _required(instruction, "instruction", limits.INSTRUCTION_CHARS)
    draft.steps.filter(position__gte=position).update(position=F("position") + 1)
    step.save()
    including.laid_out(draft)
    return step


@transaction.atomic
def edit_step(
    member: Membership,
    procedure: Procedure,
    key: uuid.UUID,
    *,
    instruction: str | None = None,
    example: str | None = None,
    is_optional: bool | None = None,
    options: Sequence[str] | None = None,
    only_if: Answer | None = None,
    **checks: object,
) -> Step:
    """`checks` are `preconditions` and `success_conditions`, each replacing the whole list."""
    step = _draft_step(member, procedure, key)
    if instruction is not None:
        step.instruction = _required(instruction, "instruction", limits.INSTRUCTION_CHARS)
    if example is not None:
        step.example = example.strip()
    if is_optional is not None:
        if is_optional and not step.takes_checks:
            raise Invalid("Only a step in which something is done can be optional.", field="is_optional")
        step.is_optional = is_optional
    if options is not None:
        branching.set_options(step, options)
    if only_if is not None:
        branching.make_dependent(step, only_if)
    for field, conditions in checks.items():
        if conditions and not step.takes_checks:
            raise Invalid("Only a step in which something is done can have checks.", field=field)
        setattr(step, field, [each.as_json() for each in read_conditions(conditions, field=field)])
    step.save()
    return step


@transaction.atomic
def add_condition(
    member: Membership, procedure: Procedure, key: uuid.UUID, to: Checks, new: Condition
) -> Step:
    others = [each for each in getattr(_draft_step(member, procedure, key), to) if each != new.as_json()]
    return _with_checks(member, procedure, key, {to: [*others, new.as_json()]})


@transaction.atomic
def remove_condition(
    member: Membership, procedure: Procedure, key: uuid.UUID, of: Checks, old: object
) -> Step:
    """By value, since a position would be another condition once a colleague has edited the list."""
    others = [each for each in getattr(_draft_step(member, procedure, key), of) if each != old]
    return _with_checks(member, procedure, key, {of: others})


def _with_checks(member: Membership, procedure: Procedure, key: uuid.UUID, checks: dict[str, Any]) -> Step:
    return edit_step(member, procedure, key, **checks)


@transaction.atomic
def make_constant(member: Membership, procedure: Procedure, key: uuid.UUID) -> None:
    """What was taken for an input is the same every time: its example, or the recorded record."""
    step = _draft_step(member, procedure, key)
    binding = step.bound
    if not step.can_be_constant:
        raise Conflict("This step has no example of an input to keep.", field="step")
    if binding.enters:
        step.value, step.binding = step.example, binding.but(enters=None).as_json()
        filled = ElementValue(equals=step.value)
        step.success_conditions = [
            (filled if each == ElementValue() else each).as_json() for each in step.after
        ]
    else:
        step.binding = binding.but(record=None).as_json()
    step.instruction, step.example = wording.instruction(step.event, Screen(), Binding.read(step.binding)), ""
    step.save()


@transaction.atomic
def delete_step(member: Membership, procedure: Procedure, key: uuid.UUID) -> None:
    step = _draft_step(member, procedure, key)
    if step.version.steps.count() == 1:
        raise Conflict("A procedure needs at least one step. Delete the procedure instead.")
    branching.require_unused(step, step.options)
    step.version.steps.filter(position__gt=step.position).update(position=F("position") - 1)
    step.delete()
    discard_unused(screenshots_of([step]))


@transaction.atomic
def publish(member: Membership, procedure: Procedure) -> Version:
    _lock(member, procedure)
    if (version := procedure.draft) is None:
        raise Conflict("There are no changes to publish.")
    including.laid_out(version)
    version.number, procedure.draft = procedure.next_number(), None
    if procedure.published and not version.works_like(procedure.published):
        procedure.changed_in = version.number
    return release(procedure, version, member.user)


def release(procedure: Procedure, version: Version, by: User | None) -> Version:
    version.published_at, version.published_by = timezone.now(), by
    version.save()
    procedure.published = version
    procedure.save()
    catalogue.enter(procedure)
    return version


def copy_of(source: Version, number: int | None = None) -> Version:
    copy = source.procedure.versions.create(
        team_id=source.team_id,
        number=number,
        title=source.title,
        description=source.description,
        phrases=source.phrases,
    )
    steps = list(source.steps.all())
    for step in steps:
        step.pk, step.version = uuid.uuid4(), copy
    Step.objects.bulk_create(steps)
    return copy


@transaction.atomic
def discard_draft(member: Membership, procedure: Procedure) -> None:
    _lock(member, procedure)
    if procedure.published is None:
        raise Conflict("This procedure has no published version to go back to.")
    if procedure.draft:
        procedure.draft.delete()


@transaction.atomic
def delete_procedure(member: Membership, procedure: Procedure) -> None:
    """Its runs go with it."""
    _lock(member, procedure)
    including.require_not_included(procedure)
    shown = screenshots_of(Step.objects.filter(version__procedure=procedure))
    procedure.delete()
    discard_unused(shown)


def _lock(member: Membership, procedure: Procedure) -> None:
    member.require_editor()
    procedure.refresh_from_db(from_queryset=Procedure.objects.select_for_update())


def draft_of(member: Membership, procedure: Procedure) -> Version:
    _lock(member, procedure)
    if procedure.draft is None:
        procedure.draft = copy_of(procedure.current)
        procedure.save()
    return procedure.draft


def _draft_step(member: Membership, procedure: Procedure, key: uuid.UUID) -> Step:
    step = draft_of(member, procedure).steps.filter(key=key).first()
    if step is None:
        raise NotFound("This step is no longer in the procedure.", field="step")
    return step


def screenshots_of(steps: Iterable[Step]) -> list[Screenshot]:
    return list(Screenshot.objects.filter(pk__in={step.screenshot_id for step in steps}))


def _required(text: str, field: str, length: int) -> str:
    if not 0 < len(text.strip()) <= length:
        raise Invalid(f"Write between 1 and {length} characters.", field=field)
    return text.strip()
