"""Functions that blurring, redaction and the erasure of a text share."""

from contextlib import suppress
from uuid import UUID

from core.screen.targets import Target
from core.screen.text_eraser import Eraser
from guidance.repairs.models import Repair
from infra.jobs.batching import short_transaction
from infra.jobs.services import keep_lease
from procedures.models import Procedure, Step, StepPicture, Video
from procedures.services import drafts, match_index, videos
from recorder.models import Screenshot
from recorder.services import redaction
from recorder.services.redaction import ShownText


def shown_texts(screenshot: Screenshot, *, use_ocr: bool = True) -> list[ShownText]:
    """Return the texts that the screenshot shows. With `use_ocr`, run OCR if it has not run yet."""
    steps = Step.objects.filter(screenshot=screenshot)
    targets = [(step.parsed_target, step.target_top) for step in steps if step.parsed_target]
    targets += [(repair.after, 0) for repair in Repair.objects.filter(screenshot=screenshot)]
    targets += [(Target.read(each.target), 0) for each in StepPicture.objects.filter(screenshot=screenshot)]
    return redaction.find_texts(screenshot, targets, reads=use_ocr)


def paint_over_text(screenshot_id: UUID, eraser: Eraser) -> None:
    for screenshot in Screenshot.objects.filter(pk=screenshot_id):
        keep_lease()
        with suppress(FileNotFoundError):
            redaction.paint_over(screenshot, redaction.find_boxes(eraser, shown_texts(screenshot)), eraser)


def delete_videos(team_id: UUID) -> None:
    """Delete the team's exported videos, any of which may show what was erased. They can be made again."""
    videos.delete_videos(Video.objects.filter(team=team_id))


def refresh_procedure(procedure_id: UUID | str) -> None:
    """Mark a procedure as redacted, reindex it, and drop the undo history that could restore the text."""
    with short_transaction():
        for procedure in Procedure.objects.select_for_update().filter(pk=procedure_id):
            procedure.is_redacted = True
            procedure.save(update_fields=["is_redacted"])
            if procedure.draft:
                drafts.clear_history(procedure.draft)
            match_index.reindex(procedure)
