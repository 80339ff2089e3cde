from recorder.models.recordings import (
    Clip,
    Echo,
    Import,
    RecordedEvent,
    RecordedScreen,
    Recording,
    RecordingClient,
    Redaction,
    Screenshot,
    ScreenshotPart,
)
from recorder.models.workflows import (
    BoundaryOverride,
    Correction,
    RawWorkflow,
    RefinedStep,
    RefinedWorkflow,
    ScreenKind,
)

__all__ = [
    "BoundaryOverride",
    "Clip",
    "Correction",
    "Echo",
    "Import",
    "RawWorkflow",
    "RecordedEvent",
    "RecordedScreen",
    "Recording",
    "RecordingClient",
    "Redaction",
    "RefinedStep",
    "RefinedWorkflow",
    "ScreenKind",
    "Screenshot",
    "ScreenshotPart",
]
