from guidance.models.help import Inquiry, Pin, ProcedureRequest, Upload
from guidance.models.repairs import Confirmation, Repair, RepairPolicy, StepTrouble
from guidance.models.runs import Execution, LogEntry, SeenScreen

__all__ = [
    "Confirmation",
    "Execution",
    "Inquiry",
    "LogEntry",
    "Pin",
    "ProcedureRequest",
    "Repair",
    "RepairPolicy",
    "SeenScreen",
    "StepTrouble",
    "Upload",
]
