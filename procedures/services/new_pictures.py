"""New screenshots that an editor's run takes: for the app in another language, or after its redesign."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from core.errors import Conflict
from core.messages import say
from core.screen.targets import Target
from infra.languages import accepted_language
from procedures.folder_limits import require_editor_of
from procedures.models import PictureRequest, Procedure, Step, StepPicture
from procedures.services import drafts
from procedures.services.retargeting import Retarget, retarget
from recorder.images import Picture
from recorder.services.screenshots import discard_unused, screenshots_in, store_screenshot
from teams.models import Membership


def request(member: Membership, procedure: Procedure) -> None:
    require_editor_of(member, procedure)
    if not procedure.is_in_use:
        raise Conflict(say("Publish the procedure first."))
    PictureRequest.objects.get_or_create(team=member.team, procedure=procedure, user=member.user)


def propose(step: Step, target: Target, picture: Picture, app_language: str | None) -> None:
    """Keep a run's screenshot of a step for an editor. `app_language` is None if it is as recorded."""
    language = "" if app_language is None else accepted_language(app_language)
    if language is None:
        return  # Nobody can read the guide in that language.
    procedure = step.version.procedure
    own: dict[str, Any] = {
        "procedure": procedure,
        "step": step.key,
        "language": language,
        "is_accepted": False,
    }
    screenshot = store_screenshot(step.team_id, picture, scope=procedure.pk)
    with transaction.atomic():
        replaced = screenshots_in(StepPicture.objects.filter(**own))
        fields = {"screenshot": screenshot, "target": target.as_json(), "source": step.control_digest}
        StepPicture.objects.update_or_create(team_id=step.team_id, **own, defaults=fields)
        discard_unused(replaced)


def waiting(procedure: Procedure) -> list[tuple[int, Step, StepPicture]]:
    """Return the screenshots that wait for an editor, each with its step and that step's number."""
    steps = {
        (each.key, each.control_digest): each for each in procedure.current.steps.select_related("screenshot")
    }
    rows = procedure.step_pictures.filter(is_accepted=False).select_related("screenshot")
    found = [(step.position + 1, step, row) for row in rows if (step := steps.get((row.step, row.source)))]
    return sorted(found, key=lambda each: (each[2].language, each[0]))


@transaction.atomic
def decide(
    member: Membership, procedure: Procedure, accepted: Collection[UUID], shown: Collection[UUID]
) -> bool:
    """Accept some of those that were shown, and delete the rest. Return whether the draft changed."""
    drafts.lock(member, procedure)
    chosen = [row for *_, row in waiting(procedure) if row.pk in accepted]
    # A screenshot in the recorded language replaces the step's own, so it is published like any change.
    if renewed := [
        Retarget(each.step, Target.read(each.target), each.screenshot) for each in chosen if not each.language
    ]:
        with drafts.locked_update(member, procedure, say("taking new screenshots")) as draft:
            retarget(draft, renewed)
    for row in (each for each in chosen if each.language):
        delete(procedure.step_pictures.filter(step=row.step, language=row.language, is_accepted=True))
        procedure.step_pictures.filter(pk=row.pk).update(is_accepted=True)
    delete(procedure.step_pictures.filter(pk__in=[*shown, *accepted], is_accepted=False))
    return bool(renewed)


def delete(rows: QuerySet[StepPicture]) -> None:
    screenshots = screenshots_in(rows)
    rows.delete()
    discard_unused(screenshots)
