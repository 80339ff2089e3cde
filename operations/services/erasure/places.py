"""Every place in a team's data that may hold a user's text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast
from uuid import UUID

from django.db import models

from automation.agent.models import Task, TaskStep
from automation.batches.models import Batch, BatchRow
from automation.calls.models import RunSchedule, ServerRun
from automation.checks.models import Check, CheckResult
from automation.schedules.models import Schedule
from composer.models import Template
from guidance.assist.models import Inquiry, Pin, ProcedureRequest
from guidance.repairs.models import Repair, StepIssue
from guidance.runs.models import Blur, Execution, LogEntry, RunFile, SeenScreen
from infra.jobs.models import Job
from infra.llm.models import ModelCall
from procedures import models as procedures
from recorder import models as recorder
from teams.models import Activity, GroupRole, Site, Token
from teams.notifications.models import Delivery, Mail


@dataclass(frozen=True)
class Place:
    label: str
    model: type[models.Model]
    fields: str
    page: str = ""
    """The dotted path from a row to the object whose page shows it."""
    team: str = "team"
    kept_because: str = ""
    """If set, a text is found here but never erased, for this reason."""

    @property
    def names(self) -> list[str]:
        return self.fields.split()

    def rows_of(self, team_id: UUID) -> models.QuerySet:
        return self.model._base_manager.filter(**{self.team: team_id})

    def pages_of(self, ids: Sequence[object]) -> models.QuerySet:
        """Return the objects whose pages show these rows."""
        model, path = self.model, self.page.split(".") if self.page else []
        for name in path:
            model = cast(type[models.Model], model._meta.get_field(name).related_model)
        rows = self.model._base_manager.filter(pk__in=ids)
        return model._base_manager.filter(pk__in=rows.values("__".join(path) or "pk"))


GROUP_IS_KEPT = "It stays there, since the name decides who may sign in. Remove the group under General."
PLACES = [
    Place("Recordings", recorder.RecordedEvent, "data summary", "recording"),
    Place("Recordings", recorder.RecordedScreen, "data label", "recording"),
    Place("Recordings", recorder.Clip, "anchors", "recording"),
    Place("Recordings", recorder.Recording, "limitations log_name"),
    Place("Text read from screenshots", recorder.Screenshot, "text vision"),
    Place("Imports", recorder.Import, "name problem preview"),
    Place("Imports", procedures.GuideImport, "problem questions"),
    Place("Sites", Site, "name"),
    Place("Sites", Blur, "page selector"),
    Place("Workflows", recorder.RefinedWorkflow, "name description"),
    Place("Workflows", recorder.Correction, "words before"),
    Place("Workflows", recorder.RefinedStep, "screen action binding", "workflow"),
    Place("Procedures", procedures.Procedure, "import_notes pages"),
    Place("Procedures", procedures.Version, "title description rich_description phrases", "procedure"),
    Place(
        "Procedures",
        procedures.Step,
        "heading instruction rich_instruction alt_text example value option options composition logic "
        "on_answer binding url target destination preconditions success_conditions effects labels markup",
        "version.procedure",
    ),
    Place("Procedures", procedures.Edit, "label details", "draft.procedure", "draft__team"),
    Place("Procedures", procedures.FormerStep, "content", "edit.draft.procedure", "edit__draft__team"),
    Place("Procedures", procedures.Review, "note answer", "version.procedure"),
    Place("Procedures", procedures.Comment, "text", "procedure"),
    Place("Procedures", Repair, "target conditions changes", "procedure"),
    Place("Procedures", StepIssue, "reason", "procedure"),
    Place("Collections", procedures.Collection, "title"),
    Place("Collections", procedures.CollectionItem, "text rich_text", "collection"),
    Place("Videos", procedures.Video, "captions problem"),
    Place("Folders and tags", procedures.Folder, "name"),
    Place("Folders and tags", procedures.Tag, "name"),
    Place("Templates", Template, "name description outputs"),
    Place("Runs", Execution, "snapshot step_url"),
    Place("Runs", SeenScreen, "data", "execution"),
    Place("Runs", LogEntry, "observation commands", "execution"),
    Place("Runs", RunFile, "input name", "execution"),
    Place("Runs", ServerRun, "reason", "execution"),
    Place("Schedules", RunSchedule, "inputs problem"),
    Place("Batches", Batch, "name reason header notes"),
    Place("Batches", BatchRow, "data reason", "batch"),
    Place("The agent’s tasks", Task, "goal snapshot screen_data"),
    Place("The agent’s tasks", TaskStep, "data screen_data", "task"),
    Place("Checks", Schedule, "inputs"),
    Place("Checks", Check, "problem"),
    Place("Checks", CheckResult, "reason steps kept_back", "part_of"),
    Place("Pins", Pin, "page signature text"),
    Place("Questions and requests", Inquiry, "clues findings"),
    Place("Questions and requests", ProcedureRequest, "question"),
    Place("Mail and webhooks", Mail, "subject body"),
    Place("Mail and webhooks", Delivery, "data outcome"),
    Place("The activity log", Activity, "words"),
    Place("Names of tokens", Token, "name"),
    Place("Names of single sign-on groups", GroupRole, "group", kept_because=GROUP_IS_KEPT),
    Place("Errors of jobs and of the model", Job, "error"),
    Place("Errors of jobs and of the model", ModelCall, "detail"),
]
