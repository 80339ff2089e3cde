"""What a redaction and the erasure of a text have in common."""

from contextlib import suppress
from uuid import UUID

from core.screen.text_eraser import Eraser
from guidance.repairs.models import Repair
from infra.jobs.batching import short_transaction
from infra.jobs.services import keep_lease
from procedures.models import Procedure, Step
from procedures.services import drafts, match_index
from recorder.models import Screenshot
from recorder.services import redaction
from recorder.services.redaction import ShownText


def texts_in(screenshot: Screenshot, *, reads: bool = True) -> list[ShownText]:
    """With `reads`, OCR reads it if it has not yet."""
    targets = [
        (step.bundle, step.target_top) for step in Step.objects.filter(screenshot=screenshot) if step.bundle
    ]
    targets += [(repair.after, 0) for repair in Repair.objects.filter(screenshot=screenshot)]
    return redaction.texts_in(screenshot, targets, reads=reads)


def paint_where_shown(screenshot_id: UUID, eraser: Eraser) -> None:
    for screenshot in Screenshot.objects.filter(pk=screenshot_id):
        keep_lease()
        with suppress(FileNotFoundError):
            redaction.paint_over(screenshot, redaction.boxes_with(eraser, texts_in(screenshot)), eraser)


def settle_procedure(procedure_id: UUID | str) -> None:
    """Renew what is derived from its words, and forget the edits whose undoing would bring them back."""
    with short_transaction():
        for procedure in Procedure.objects.select_for_update().filter(pk=procedure_id):
            procedure.is_redacted = True
            procedure.save(update_fields=["is_redacted"])
            if procedure.draft:
                drafts.forget_edits(procedure.draft)
            match_index.enter(procedure)
