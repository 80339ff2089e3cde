"""Calls what other apps have listed in `settings.RUN_HOOKS`, so that the run loop need not know them."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import Protocol, cast
from uuid import UUID

from django.conf import settings
from django.utils.module_loading import import_string

from core.protocol.messages import RunMessage, StartTask
from core.protocol.run_view import RunView
from guidance.engine.commands import Command
from guidance.engine.observations import Pressed, Tick
from guidance.runs.client import Client
from guidance.runs.models import Execution
from teams.models import Membership

_load = cache(import_string)


class TaskHandler(Protocol):
    """Answers the socket's messages about tasks, which clients show as runs."""

    def start(self, member: Membership, message: StartTask, client: Client) -> RunView: ...
    def is_own_task(self, member: Membership, pk: UUID) -> bool: ...
    def receive(
        self, member: Membership, pk: UUID, message: RunMessage | Tick | None, client: Client
    ) -> RunView: ...


def on_command(execution: Execution, command: Command) -> None:
    """Pass one of the engine's commands to each hook, inside the run's transaction."""
    for path in settings.RUN_HOOKS["on_command"]:
        _load(path)(execution, command)


def after_change(execution: Execution) -> Iterator[Pressed]:
    """Yield the buttons that hooks press in answer to a change, before the run is saved."""
    for path in settings.RUN_HOOKS["after_change"]:
        if pressed := _load(path)(execution):
            yield pressed


def task_handler() -> TaskHandler:
    return cast(TaskHandler, import_module(settings.RUN_HOOKS["task_handler"]))
