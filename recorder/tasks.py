from core.jobs.services import job
from recorder.services import descriptions, importing, merging, refinement, workflows

describe_event = job("recorder.describe_event")(descriptions.describe_event)
label_screen = job("recorder.label_screen")(descriptions.label_screen)
job(refinement.REFINE.name)(refinement.refine)
job(workflows.MERGE.name)(merging.bring_up_to_date)
job(importing.IMPORT.name)(importing.run_import)
job(refinement.REFINE_AGAIN.name)(refinement.refine_workflow)
