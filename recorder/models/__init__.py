from recorder.models.recordings import (
    Clip,
    Echo,
    Import,
    Party,
    RecordedEvent,
    RecordedScreen,
    Recording,
    Redaction,
    Screenshot,
    ScreenshotPart,
)
from recorder.models.workflows import RawWorkflow, RefinedStep, RefinedWorkflow, Ruling, ScreenKind

__all__ = [
    "Clip",
    "Echo",
    "Import",
    "Party",
    "RawWorkflow",
    "RecordedEvent",
    "RecordedScreen",
    "Recording",
    "Redaction",
    "RefinedStep",
    "RefinedWorkflow",
    "Ruling",
    "ScreenKind",
    "Screenshot",
    "ScreenshotPart",
]
