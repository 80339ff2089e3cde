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
from core.messages import say
from guidance.assist.models import Inquiry, Pin, ProcedureRequest
from guidance.repairs.models import Repair, StepIssue
from guidance.runs.models import Blur, Execution, LogEntry, RunFile, SeenScreen
from infra.jobs.models import Job
from infra.llm.models import ModelCall
from procedures import models as procedures
from recorder import models as recorder
from teams.models import Activity, Group, GroupRole, Site, Token
from teams.notifications.models import Delivery, Mail
from teams.scim.models import ScimUser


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


GROUP_IS_KEPT = say("It stays there, since the name decides who may sign in. Remove the group under General.")
PROVIDER_KEEPS = say(
    "It stays there, since it decides who has access. Change it under Groups, or at your identity provider."
)
PLACES = [
    Place(say("Recordings"), recorder.RecordedEvent, "data summary", "recording"),
    Place(say("Recordings"), recorder.RecordedScreen, "data label", "recording"),
    Place(say("Recordings"), recorder.Clip, "anchors", "recording"),
    Place(say("Recordings"), recorder.Recording, "limitations log_name"),
    Place(say("Text read from screenshots"), recorder.Screenshot, "text vision"),
    Place(say("Imports"), recorder.Import, "name problem preview"),
    Place(say("Imports"), procedures.GuideImport, "problem questions"),
    Place(say("Sites"), Site, "name"),
    Place(say("Sites"), Blur, "page selector"),
    Place(say("Workflows"), recorder.RefinedWorkflow, "name description"),
    Place(say("Workflows"), recorder.Correction, "words before"),
    Place(say("Workflows"), recorder.RefinedStep, "screen action binding", "workflow"),
    Place(say("Procedures"), procedures.Procedure, "import_notes pages titles"),
    Place(say("Procedures"), procedures.Translation, "text rich_text", "procedure"),
    Place(say("Procedures"), procedures.StepPicture, "target", "procedure"),
    Place(say("Procedures"), procedures.Version, "title description rich_description phrases", "procedure"),
    Place(
        say("Procedures"),
        procedures.Step,
        "heading instruction rich_instruction alt_text example value option options composition logic "
        "on_answer binding url target destination preconditions success_conditions effects labels markup",
        "version.procedure",
    ),
    Place(say("Procedures"), procedures.Edit, "label details", "draft.procedure", "draft__team"),
    Place(say("Procedures"), procedures.FormerStep, "content", "edit.draft.procedure", "edit__draft__team"),
    Place(say("Procedures"), procedures.Review, "note answer", "version.procedure"),
    Place(say("Procedures"), procedures.Comment, "text", "procedure"),
    Place(say("Procedures"), Repair, "target conditions changes", "procedure"),
    Place(say("Procedures"), StepIssue, "reason", "procedure"),
    Place(say("Collections"), procedures.Collection, "title"),
    Place(say("Collections"), procedures.CollectionItem, "text rich_text", "collection"),
    Place(say("Videos"), procedures.Video, "captions problem"),
    Place(say("Folders and tags"), procedures.Folder, "name"),
    Place(say("Folders and tags"), procedures.Tag, "name"),
    Place(say("Templates"), Template, "name description outputs"),
    Place(say("Runs"), Execution, "snapshot step_url"),
    Place(say("Runs"), SeenScreen, "data", "execution"),
    Place(say("Runs"), LogEntry, "observation commands", "execution"),
    Place(say("Runs"), RunFile, "input name", "execution"),
    Place(say("Runs"), ServerRun, "reason", "execution"),
    Place(say("Schedules"), RunSchedule, "inputs problem"),
    Place(say("Batches"), Batch, "name reason header notes"),
    Place(say("Batches"), BatchRow, "data reason", "batch"),
    Place(say("The agent’s tasks"), Task, "goal snapshot screen_data"),
    Place(say("The agent’s tasks"), TaskStep, "data screen_data", "task"),
    Place(say("Checks"), Schedule, "inputs"),
    Place(say("Checks"), Check, "problem"),
    Place(say("Checks"), CheckResult, "reason steps kept_back", "part_of"),
    Place(say("Pins"), Pin, "page signature text"),
    Place(say("Questions and requests"), Inquiry, "clues findings"),
    Place(say("Questions and requests"), ProcedureRequest, "question"),
    Place(say("Mail and webhooks"), Mail, "subject body"),
    Place(say("Mail and webhooks"), Delivery, "data outcome answer"),
    Place(say("The activity log"), Activity, "words"),
    Place(say("Names of tokens"), Token, "name"),
    Place(say("Names of single sign-on groups"), GroupRole, "group", kept_because=GROUP_IS_KEPT),
    Place(say("Groups"), Group, "name external_id", kept_because=PROVIDER_KEEPS),
    Place(
        say("Provisioned people"), ScimUser, "user_name external_id attributes", kept_because=PROVIDER_KEEPS
    ),
    Place(say("Errors of jobs and of the model"), Job, "error"),
    Place(say("Errors of jobs and of the model"), ModelCall, "detail"),
]
# An erasure stores labels in English.
LABELS = {str(each.label): each.label for each in PLACES}
