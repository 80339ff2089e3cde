"""Runs a procedure in a headless browser of its own."""

import os
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from django.conf import settings

from automation.runner.browser import headless_browser, temporary_folder, within_reach
from automation.runner.downloads import Downloads, has_download_step, missing_download
from automation.runner.driver import Driver, Ending, secret_name
from core.documents import Document
from core.errors import Invalid, NotFound
from core.messages import Message, say, sentences, series, with_values_changed
from core.protocol.run_view import RunView, StepView
from guidance.engine.observations import Pressed
from guidance.runs.models import Execution
from guidance.runs.services import executions, results, starting
from guidance.runs.services.inputs import slots_of, with_current_keys
from guidance.runs.services.run_views import build_run_view
from procedures.models import Procedure, unrunnable_by
from procedures.services.includes import expand_steps
from teams.models import Membership, Role
from teams.services.tokens import temporary_token

if TYPE_CHECKING:
    from playwright.sync_api import StorageState

_Driver = TypeVar("_Driver", bound=Driver)


@dataclass(frozen=True)
class Setup:
    server: str
    starter: Execution.Starter = Execution.Starter.RUN
    origin: str | None = None
    approves: bool = False
    login: "StorageState | None" = None
    secrets: Mapping[str, str] = field(default_factory=lambda: os.environ)
    """Secrets by the names of their environment variables."""
    step_seconds: float = 15
    on_step: Callable[[RunView, StepView], None] = lambda view, step: None
    proxy: str | None = None
    token_name: str = "A headless run"


@dataclass(frozen=True)
class Outcome:
    execution: Execution
    ending: Ending
    problem: str = ""
    """Why a download was not kept."""

    @property
    def shortfall(self) -> str | None:
        """One line on why the run is not verified, or None if it is."""
        state, ending = self.execution.state, self.ending
        if step := ending.view.step:
            where = {
                "step": step.number,
                "total": ending.view.total,
                "instruction": step.instruction.rstrip(".?"),
            }
            if ending.kind == "needs_approval":
                return say(
                    "Stopped before step {step} of {total}, {instruction}: it needs approval.", **where
                )
            return sentences(say("Stuck at step {step} of {total}, {instruction}.", **where), ending.reason)
        if state.has_failed or state.has_bad_row:
            return results.summary_of(self.execution)
        if state.unverified:
            numbers = series(str(at + 1) for at in state.unverified)
            return say(
                "It ended, but nothing showed that these steps worked: {numbers}. Give them conditions.",
                numbers=numbers,
            )
        return (
            self.problem or None
            if state.is_verified
            else ending.reason or say("It ended, but no step had a condition.")
        )


def member_for(procedure: Procedure, email: str | None = None) -> Membership:
    """Return the member to run as: by default the procedure's owner, or if they cannot, a team owner."""
    members = Membership.objects.filter(team=procedure.team_id, user__is_active=True).select_related("user")
    if email:
        member = members.filter(user__email=email.strip().lower()).first()
    else:
        editors = members.exclude(role=Role.MEMBER)
        member = editors.filter(user=procedure.owner_id).first()
        if member is None or Procedure.objects.filter(pk=procedure.pk, pk__in=unrunnable_by(member)).exists():
            member = editors.filter(role=Role.OWNER).first()
    if member is None and email:
        raise NotFound(say("{email} is not in the team of “{title}”.", email=email, title=procedure))
    if member is None:
        raise NotFound(say("No owner is in the team of “{title}”.", title=procedure))
    return member


def run_procedure(
    member: Membership, procedure: Procedure, inputs: Mapping[str, str], setup: Setup
) -> Outcome:
    execution, files = start_run(member, procedure, inputs, setup)
    try:
        return drive(member, execution, setup, files=files)
    finally:
        executions.report(execution, Pressed(button="stop"))


def drive(member: Membership, execution: Execution, setup: Setup, **more: Any) -> Outcome:
    """Drive a run in a new browser, and store what it downloads."""
    message, stand_in = {"type": "run.resume", "execution": str(execution.pk)}, stand_in_for(execution)
    with temporary_folder() as folder:
        more["files"] = {key: within_reach(each, Path(folder)) for key, each in more.get("files", {}).items()}
        downloads = Downloads(Path(folder), has_download_step(execution))
        with open_driver(Driver, member, setup, **more) as driver, downloads.caught_in(driver.context):
            ending = driver.run(message, stand_in=stand_in)
        if driver.stops_the_run or ending.kind != "needs_approval":  # Else it begins again once approved.
            downloads.store(execution)
    execution.refresh_from_db()
    return Outcome(
        execution, with_messages(ending, execution), downloads.problem or missing_download(execution)
    )


def with_messages(ending: Ending, execution: Execution) -> Ending:
    """Put the run's own messages in the place of the sentences that the driver took from a view.

    The browser's views have only English words, and no database can be read while it is open.
    """
    if (stored := Execution.objects.filter(pk=execution.pk).first()) is None:
        return ending
    view = build_run_view(stored)
    messages = {each: each for each in _messages_in([view.step, view.pilot, view.writes])}

    def restored(text: str) -> str:
        return with_values_changed(text, lambda each: messages.get(each, each))

    writes = [each.replace(reason=restored(each.reason)) for each in ending.view.writes or ()]
    return replace(ending, reason=restored(ending.reason), view=ending.view.replace(writes=writes))


def _messages_in(value: object) -> Iterator[str]:
    match value:
        case Message():
            yield value
            yield from _messages_in([*value.values.values()])
        case Document():
            yield from _messages_in([*vars(value).values()])
        case list():
            for each in value:
                yield from _messages_in(each)


def start_run(
    member: Membership, procedure: Procedure, inputs: Mapping[str, str], setup: Setup
) -> tuple[Execution, dict[str, Path]]:
    """Start the execution, and return it with the paths of its file inputs."""
    slots = slots_of(steps := expand_steps(procedure.current))
    inputs = with_current_keys(steps, inputs)
    files = {key: Path(value) for key, value in inputs.items() if key in slots and slots[key].kind == "file"}
    for key in inputs:
        if key in files and not files[key].is_file():
            raise Invalid(say("There is no file {path}.", path=files[key]), field=f"inputs.{key}")
        if key in slots and slots[key].kind == "secret":
            raise Invalid(
                say("Others can read a command line. Set {variable}.", variable=secret_name(key)),
                field=f"inputs.{key}",
            )
    texts = {key: value for key, value in inputs.items() if key not in files}
    request_id = str(uuid.uuid4())
    execution = starting.start(
        member, procedure.pk, request_id=request_id, origin=setup.origin, inputs=texts, starter=setup.starter
    )
    return execution, files


def stand_in_for(execution: Execution) -> dict[str, object] | None:
    """Return the mapping by which the extension applies the site's privacy rules to the run's origin."""
    site = execution.version.procedure.site
    return {"origin": execution.origin, "of": site.origins} if site and execution.keeps_to_origin else None


@contextmanager
def open_driver(kind: type[_Driver], member: Membership, setup: Setup, **more: Any) -> Iterator[_Driver]:
    with (
        temporary_token(member, setup.token_name) as token,
        headless_browser(settings.EXTENSION_DIR, setup.login, setup.proxy) as context,
    ):
        driver = kind(
            context,
            approves=setup.approves,
            secrets=setup.secrets,
            step_seconds=setup.step_seconds,
            on_step=setup.on_step,
            **more,
        )
        driver.connect(setup.server, token)
        yield driver
