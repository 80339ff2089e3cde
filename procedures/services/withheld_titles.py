"""Takes an included procedure's title out of a step, if not all of that step's readers may see it."""

import re

from django.db.models import QuerySet

from core.messages import Message, say
from procedures.folder_limits import FolderLimits
from procedures.models import Step
from procedures.services import match_index

WITHOUT_TITLE = say("Do the included procedure.")
# Stepmark's own sentence, as a release or a bundle has it in plain text.
_OWN_SENTENCE = re.compile("Do “.*”\\.")


def withhold(steps: QuerySet[Step]) -> None:
    """Reword the steps, even published ones. What an editor has written stays as written."""
    rows = steps.exclude(included=None).select_related("included", "version__procedure")
    named = [
        each
        for each in rows.filter(included__folder__isnull=False)
        if each.instruction != WITHOUT_TITLE
        and (isinstance(each.instruction, Message) or _OWN_SENTENCE.fullmatch(each.instruction))
    ]
    if not named:
        return
    limits, changed = FolderLimits(named[0].team_id), set()
    for step in named:
        if step.included and not limits.is_as_open(step.included.folder_id, step.version.procedure.folder_id):
            Step.objects.filter(pk=step.pk).update(instruction=WITHOUT_TITLE, rich_instruction=None)
            changed.add(step.version.procedure)
    for procedure in changed:
        match_index.reindex(procedure)
