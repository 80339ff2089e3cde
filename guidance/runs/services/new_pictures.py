"""Takes a screenshot at each step of a run, if its editor has asked for new ones."""

from django.db.models import QuerySet

from core.resolver.translation import is_translated
from core.screen.targets import Target
from guidance.runs.models import Execution
from guidance.runs.services.plans import cached_with_steps
from procedures.models import PictureRequest
from procedures.services import new_pictures
from recorder.images import Picture


def control_to_photograph(execution: Execution) -> str | None:
    attempt, step = execution.state.attempt, execution.steps[execution.state.index]
    is_due = attempt.phase == "ready" and not (attempt.acted or attempt.described or step.includers)
    return attempt.ref if is_due and _is_requested(execution) else None


def keep(execution: Execution, target: Target, picture: Picture) -> None:
    step = execution.steps[execution.state.index]
    if execution.screen and step.parsed_target and not step.includers and _is_requested(execution):
        screen = execution.screen.screen
        language = (screen.language or "") if is_translated(step.parsed_target, screen) else None
        new_pictures.propose(step, target, picture, language)


def finish(execution: Execution) -> None:
    if _is_requested(execution):
        _requests(execution).delete()


@cached_with_steps
def _is_requested(execution: Execution) -> bool:
    return not (execution.is_headless or execution.version.is_trial) and _requests(execution).exists()


def _requests(execution: Execution) -> QuerySet[PictureRequest]:
    return PictureRequest.objects.filter(procedure=execution.version.procedure_id, user=execution.user_id)
