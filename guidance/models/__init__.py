from guidance.models.automation import Allowance, BrowserLock
from guidance.models.batches import Batch, BatchRow
from guidance.models.checks import Check, CheckResult, Schedule, Verdict
from guidance.models.erasures import Blur, Erasure
from guidance.models.help import Inquiry, Pin, ProcedureRequest, Upload
from guidance.models.repairs import Confirmation, Repair, RepairPolicy, StepTrouble
from guidance.models.runs import Execution, LogEntry, SeenScreen

__all__ = [
    "Allowance",
    "Batch",
    "BatchRow",
    "Blur",
    "BrowserLock",
    "Check",
    "CheckResult",
    "Confirmation",
    "Erasure",
    "Execution",
    "Inquiry",
    "LogEntry",
    "Pin",
    "ProcedureRequest",
    "Repair",
    "RepairPolicy",
    "Schedule",
    "SeenScreen",
    "StepTrouble",
    "Upload",
    "Verdict",
]
