from guidance.runs.models.blurs import Blur
from guidance.runs.models.executions import FORMAT, Execution, LogEntry, SeenScreen, Stale
from guidance.runs.models.permissions import AutomationPermission, BrowserLock

__all__ = [
    "FORMAT",
    "AutomationPermission",
    "Blur",
    "BrowserLock",
    "Execution",
    "LogEntry",
    "SeenScreen",
    "Stale",
]
