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

descriptions.ANCHOR.register(descriptions.anchor_and_describe)
descriptions.DESCRIBE.register(descriptions.describe_event)
descriptions.SEE.register(anchors.add_vision_anchor)
descriptions.LABEL.register(descriptions.label_screen)
refinement.REFINE.register(refinement.refine)
workflows.MERGE.register(merging.refresh_steps)
importing.IMPORT.register(importing.run_import)
importing.EXPIRE.register(importing.expire)
refinement.REFINE_AGAIN.register(refinement.refine_workflow)
screenshots.COMPACT.register_hourly(screenshots.compact)
text_indexing.READ.register(text_indexing.read_next)
screenshots.NORMALISE.register(screenshots.normalise_stored)
trash.ERASE.register(trash.erase)
