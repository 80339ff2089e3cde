from guidance.runs.models.blurs import Blur
from guidance.runs.models.executions import FORMAT, Execution, LogEntry, SeenScreen, Stale
from guidance.runs.models.files import RunFile
from guidance.runs.models.permissions import AutomationPermission, BrowserLock, Tool

__all__ = [
    "FORMAT",
    "AutomationPermission",
    "Blur",
    "BrowserLock",
    "Execution",
    "LogEntry",
    "RunFile",
    "SeenScreen",
    "Stale",
    "Tool",
]
