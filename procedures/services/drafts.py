"""Locking, undo and redo. Every edit goes to the draft, which starts as a copy of the published version."""

import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from itertools import takewhile
from typing import Any

from django.db import transaction
from django.utils import timezone

from composer.models import Template
from core import limits
from core.documents import fingerprint_of
from core.errors import Conflict, NotFound, Outdated
from core.messages import from_json, say, to_json
from procedures.folder_limits import require_editor_of
from procedures.models import Edit, FormerStep, Procedure, Step, Version
from procedures.services import branching, includes, search, withheld_titles
from recorder.models import Screenshot
from recorder.services.screenshots import discard_unused
from teams.models import Membership, Site

# Saves of one field within this time count as one edit.
TYPING = timedelta(seconds=15)
# Translators: The name of a change, as in “Undid rewording a step.”
REWORDING_STEP = say("rewording a step")
REWORDING_DETAILS = say("rewording the title or description")


@dataclass(frozen=True)
class Snapshot:
    details: dict[str, Any]
    steps: dict[uuid.UUID, dict[str, Any]]
    """Each step's content, in step order."""

    @classmethod
    def of(cls, version: Version) -> "Snapshot":
        return cls(version.details, {step.key: step.content for step in version.steps.all()})

    def stale_fingerprints(self, later: "Snapshot") -> list[str]:
        """Return the fingerprints of the whole, and of each part that has changed since."""
        steps = {key: Step.fingerprint_for(content) for key, content in self.steps.items()}
        parts = [each for key, each in steps.items() if later.steps.get(key) != self.steps[key]]
        details = [fingerprint_of(self.details)] if self.details != later.details else []
        return [fingerprint_of([self.details, *steps.values()]), *details, *parts]


def lock(member: Membership, procedure: Procedure) -> None:
    member.require_editor()
    try:
        procedure.refresh_from_db(from_queryset=Procedure.objects.select_for_update())
    except Procedure.DoesNotExist:
        raise NotFound(say("This procedure has been deleted."), field="procedure") from None
    require_editor_of(member, procedure)


@contextmanager
def lock_unchanged(
    member: Membership, procedure: Procedure, fingerprint: str | None, *, ignore_own: bool = False
) -> Iterator[None]:
    """Lock the procedure, or raise Outdated if it changed. `ignore_own` allows the member's own edits."""
    with transaction.atomic():
        lock(member, procedure)
        is_outdated = fingerprint and fingerprint != procedure.latest.fingerprint
        if is_outdated and not (ignore_own and find_own_edit(member, procedure, fingerprint or "")):
            editor = last_editor(member, procedure)
            raise Outdated(
                say("{editor} has changed this procedure meanwhile, so nothing was done.", editor=editor)
            )
        yield


def find_own_edit(member: Membership, procedure: Procedure, fingerprint: str) -> Edit | None:
    """Return the edit that changed what had this fingerprint, if nobody but the member has edited since."""
    edits = Edit.objects.filter(draft=procedure.draft_id).reverse()
    own = takewhile(lambda each: each.user_id == member.user_id, edits)
    return next((each for each in own if fingerprint in each.fingerprints), None)


def last_editor(member: Membership, procedure: Procedure) -> str:
    edits = Edit.objects.filter(draft=procedure.draft_id).exclude(user=member.user)
    edit = edits.select_related("user").last()
    return str(edit.user) if edit else say("Someone")


@contextmanager
def locked_update(member: Membership, procedure: Procedure, label: str) -> Iterator[Version]:
    """Lock the procedure and yield its draft, created if need be. Record any change for undo."""
    with transaction.atomic():
        lock(member, procedure)
        if procedure.draft is None:
            procedure.draft = copy_version(procedure.current)
            procedure.save()
        before = Snapshot.of(draft := procedure.draft)
        yield draft
        withheld_titles.withhold(draft.steps.all())
        after = Snapshot.of(draft)
        if (before, list(before.steps)) != (after, list(after.steps)):
            draft.authors.add(member.user)
            _delete_edits(draft.edits.filter(is_undone=True))
            if (last := draft.edits.last()) and _continues_typing(last, member, label, before, after):
                fingerprints = last.fingerprints + before.stale_fingerprints(after)
                draft.edits.filter(pk=last.pk).update(fingerprints=fingerprints)
            else:
                _save_edit(Edit(draft=draft, user=member.user, label=label), before, after)
            _delete_edits(draft.edits.reverse()[limits.UNDO_DEPTH :])
        search.reindex(procedure)


def start(member: Membership, procedure: Procedure) -> Version:
    """Return the procedure's draft, which is a copy of the published version if it had none."""
    with locked_update(member, procedure, say("starting a draft")) as draft:
        return draft


def get_step(draft: Version, key: uuid.UUID) -> Step:
    if (step := draft.steps.filter(key=key).first()) is None:
        raise NotFound(say("This step is no longer in the procedure."), field="step")
    return step


def require_steps(draft: Version) -> None:
    if not draft.steps.exists():
        raise Conflict(say("This draft has no steps yet. Add one first."))


def set_steps(draft: Version, steps: Sequence[Step]) -> None:
    """Make these the draft's steps, in this order. A step from another version is copied."""
    branching.require_questions_first(steps)
    own = {step for step in steps if step.version_id == draft.pk and not step._state.adding}
    draft.steps.exclude(pk__in=[step.pk for step in own]).delete()
    moved, added = [], []
    for position, step in enumerate(steps):
        if step not in own:
            added.append(Step(team_id=draft.team_id, version=draft, position=position, **step.content))
        elif step.position != position:
            step.position = position
            moved.append(step)
    Step.objects.bulk_update(moved, ["position"], batch_size=200)
    Step.objects.bulk_create(added)
    includes.expand_steps(draft)


@transaction.atomic
def undo(member: Membership, procedure: Procedure) -> str:
    """Undo the last edit, and return its label."""
    return _undo_or_redo(member, procedure, is_undone=False)


@transaction.atomic
def redo(member: Membership, procedure: Procedure) -> str:
    return _undo_or_redo(member, procedure, is_undone=True)


def restore(member: Membership, procedure: Procedure, version: Version) -> None:
    """Replace the draft's content with an earlier version's."""
    with locked_update(member, procedure, say("restoring version {number}", number=version.number)) as draft:
        _set_details(draft, version.details)
        set_steps(draft, list(version.steps.all()))


@transaction.atomic
def discard(member: Membership, procedure: Procedure) -> None:
    lock(member, procedure)
    if procedure.published is None:
        raise Conflict(say("This procedure has no published version to go back to."))
    if draft := procedure.draft:
        clear_history(draft)
        screenshots = list_screenshots(draft.steps.all())
        draft.delete()
        procedure.draft = None
        discard_unused(screenshots)
        search.reindex(procedure)


@transaction.atomic
def ensure_trial(member: Membership, procedure: Procedure) -> Version:
    """Return a frozen copy of the draft, since a run needs steps that do not change."""
    lock(member, procedure)
    latest, wanted = procedure.versions.filter(is_trial=True).first(), procedure.latest
    if not wanted.is_draft:
        return wanted
    require_steps(wanted)
    # A fingerprint leaves out the effects, which an editor may have cleared.
    if latest and latest.fingerprint == wanted.fingerprint and Snapshot.of(latest) == Snapshot.of(wanted):
        return latest
    return copy_version(wanted, is_trial=True)


def copy_version(source: Version, **fields: Any) -> Version:
    copy = source.procedure.versions.create(team_id=source.team_id, **source.details, **fields)
    Step.objects.bulk_create(
        Step(team_id=step.team_id, version=copy, position=step.position, **step.content)
        for step in source.steps.all()
    )
    return copy


def clear_history(draft: Version) -> None:
    _delete_edits(draft.edits.all())


def list_screenshots(steps: Iterable[Step | FormerStep]) -> list[Screenshot]:
    ids = {getattr(step, name, None) for step in steps for name in ("screenshot_id", "result_screenshot_id")}
    return list(Screenshot.objects.filter(pk__in=list(filter(None, ids))))


def _undo_or_redo(member: Membership, procedure: Procedure, *, is_undone: bool) -> str:
    lock(member, procedure)
    draft = procedure.draft
    if draft is None or (edit := draft.edits.filter(is_undone=is_undone).last()) is None:
        raise Conflict(say("There is nothing to redo.") if is_undone else say("There is nothing to undo."))
    before, steps = Snapshot.of(draft), {str(step.key): step for step in draft.steps.all()}
    steps |= {each.content["key"]: _restore_step(each) for each in edit.steps.all()}
    _set_details(draft, edit.details)
    set_steps(draft, [steps[key] for key in edit.order])
    inverse = Edit(draft=draft, user=member.user, label=edit.label, is_undone=not is_undone)
    _save_edit(inverse, before, Snapshot.of(draft))
    edit.delete()
    draft.authors.add(member.user)
    search.reindex(procedure)
    return edit.label


def step_before(edit: Edit, key: uuid.UUID) -> Step | None:
    return next((_restore_step(each) for each in edit.steps.all() if each.content["key"] == str(key)), None)


def _restore_step(former: FormerStep) -> Step:
    fields = {each.attname: each for each in Step._meta.fields}
    step = Step(**{name: fields[name].to_python(value) for name, value in former.content.items()})
    step.instruction = from_json(former.content["instruction"])
    # Any of these may have been deleted since.
    step.template = Template.objects.filter(pk=step.template_id).first() if step.template_id else None
    step.site = Site.objects.filter(pk=step.site_id).first() if step.site_id else None
    step.included = Procedure.objects.filter(pk=step.included_id).first() if step.included_id else None
    if step.result_screenshot_id:
        step.result_screenshot = Screenshot.objects.filter(pk=step.result_screenshot_id).first()
    return step


def _set_details(draft: Version, details: dict[str, Any]) -> None:
    for name, text in ({"rich_description": None} | details).items():
        setattr(draft, name, text)
    draft.save()


def _changed_steps(before: Snapshot, after: Snapshot) -> list[dict[str, Any]]:
    return [content for key, content in before.steps.items() if after.steps.get(key) != content]


def _continues_typing(last: Edit, member: Membership, label: str, before: Snapshot, after: Snapshot) -> bool:
    if not (
        label in (REWORDING_STEP, REWORDING_DETAILS) and (last.user_id, last.label) == (member.user_id, label)
    ):
        return False
    kept = {each.content["key"] for each in last.steps.all()}
    is_same = kept == {str(each["key"]) for each in _changed_steps(before, after)}
    return is_same and timezone.now() - last.made_at < TYPING


def _save_edit(edit: Edit, before: Snapshot, after: Snapshot) -> None:
    edit.details, edit.order = before.details, list(before.steps)
    edit.fingerprints = before.stale_fingerprints(after)
    edit.save()
    FormerStep.objects.bulk_create(
        FormerStep(
            edit=edit,
            content=each | {"instruction": to_json(each["instruction"])},
            screenshot_id=each["screenshot_id"],
        )
        for each in _changed_steps(before, after)
    )


def _delete_edits(edits: Iterable[Edit]) -> None:
    if ids := [each.pk for each in edits]:
        screenshots = list_screenshots(FormerStep.objects.filter(edit__in=ids).only("screenshot"))
        Edit.objects.filter(pk__in=ids).delete()
        discard_unused(screenshots)
