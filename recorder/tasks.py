from recorder.services import (
    anchors,
    descriptions,
    importing,
    merging,
    refinement,
    screenshots,
    text_indexing,
    trash,
    workflows,
)

descriptions.ANCHOR.done_by(descriptions.anchor_and_describe)
descriptions.DESCRIBE.done_by(descriptions.describe_event)
descriptions.SEE.done_by(anchors.add_vision_anchor)
descriptions.LABEL.done_by(descriptions.label_screen)
refinement.REFINE.done_by(refinement.refine)
workflows.MERGE.done_by(merging.bring_up_to_date)
importing.IMPORT.done_by(importing.run_import)
refinement.REFINE_AGAIN.done_by(refinement.refine_workflow)
screenshots.COMPACT.done_hourly_by(screenshots.compact)
text_indexing.READ.done_by(text_indexing.read_next)
screenshots.NORMALISE.done_by(screenshots.normalise_stored)
trash.ERASE.done_by(trash.erase)
