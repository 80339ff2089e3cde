from core.jobs.services import job
from recorder.services import descriptions, refinement

describe_event = job("recorder.describe_event")(descriptions.describe_event)
label_screen = job("recorder.label_screen")(descriptions.label_screen)
refine = job("recorder.refine")(refinement.refine)
