"""The sockets: one for clients that are guided, one for portal pages that watch."""

import asyncio
import json
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, ParamSpec, TypeVar
from uuid import UUID

from asgiref.sync import sync_to_async
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from django.db import connection

from core import limits
from core.documents import Document, read_json
from core.errors import Invalid, NotFound, Refusal
from core.protocol import messages
from core.protocol.messages import PROTOCOL, Hello, Ping, RunMessage, RunView
from core.teams import devices
from core.teams.models import Membership
from core.teams.tokens import bearer_token, find_token
from guidance.engine.observations import Acted, Tick
from guidance.models import Execution
from guidance.services import answers, executions, starting
from guidance.services.plans import view_of

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

# A socket closes with 4000 plus the HTTP status that says why.
CLOSE_BASE = 4000
# Characters of JSON that take less time to read than to hand to a thread.
QUICK_TO_READ = 100_000


class Unauthorized(Refusal):
    status = 401


async def in_thread(
    function: Callable[_Arguments, _Result], *args: _Arguments.args, **kwargs: _Arguments.kwargs
) -> _Result:
    """By default all sockets of a process share one thread, where one slow call stalls them all."""
    # A pooled connection has to go back. Opening and closing SQLite takes longer than most messages do.
    adapted = sync_to_async if connection.vendor == "sqlite" else database_sync_to_async
    result: _Result = await adapted(function, thread_sensitive=False)(*args, **kwargs)
    return result


class ClientConsumer(AsyncWebsocketConsumer):
    """Answers every run message with the run's whole view, so a client needs no memory of its own."""

    token: str | None = None
    capabilities: Sequence[str] = ()
    following: UUID | None = None
    execution: Execution | None = None
    """That of the last message, with its steps and screens already read."""
    revision = -1
    awaited: Tick | None = None
    """What the timer will report, unless the run moves first."""
    timer: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        await self.accept()
        self.timer = asyncio.create_task(self._close_if_silent())

    async def disconnect(self, code: int) -> None:
        self._set_timer(None)
        await self._follow(None)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        reply_to, source = None, text_data or bytes_data or ""
        try:
            read = partial(read_json, source, field="message")
            data = read() if len(source) < QUICK_TO_READ else await asyncio.to_thread(read)
            if isinstance(data, dict) and isinstance(data.get("id"), str):
                reply_to = data["id"]
            message = messages.read_message(data)
            if isinstance(message, Hello):
                await self._greet(message)
            elif isinstance(message, Ping):
                await in_thread(self._member)
                await self._say(messages.Pong(type="pong"))
            elif isinstance(message, messages.ReportScreen):
                await self._show(await in_thread(self._judge, message))
                await in_thread(self._tidy)
            else:
                await self._show(await in_thread(self._handle, message))
        except Refusal as refusal:
            await self._refuse(refusal, reply_to)

    async def run_changed(self, event: dict[str, Any]) -> None:
        """Something else moved the run, such as Stop in the portal."""
        if event["execution"] == str(self.following) and event["revision"] > self.revision:
            await self._refresh()

    async def access_changed(self, event: dict[str, Any]) -> None:
        try:
            await in_thread(self._member)
        except Unauthorized as refusal:
            await self._refuse(refusal)

    async def _greet(self, hello: Hello) -> None:
        header = dict(self.scope["headers"]).get(b"authorization", b"").decode("latin-1")
        self.token = hello.token or bearer_token(header) or ""
        member = await in_thread(self._member)
        if hello.protocol < 1:
            raise Invalid(f"This server speaks protocol {PROTOCOL}.", field="protocol")
        self._set_timer(None)
        self.groups = [*self.groups, devices.group_of(member.user_id)]
        await self.channel_layer.group_add(self.groups[-1], self.channel_name)
        self.capabilities, self.execution = hello.capabilities, None
        protocol = min(hello.protocol, PROTOCOL)
        await self._say(
            messages.Welcome(
                type="welcome", protocol=protocol, email=member.user.email, team=member.team.name
            )
        )

    def _member(self) -> Membership:
        """Looked up for each message as well, since word of a revocation can be lost."""
        if self.token is None:
            raise Unauthorized("Open with a hello message.", field="type")
        if (token := find_token(self.token)) is None:
            raise Unauthorized("This token is unknown or has been revoked.", field="token")
        if token.is_read_only:
            raise Unauthorized("This token may only read, so it cannot run procedures.", field="token")
        return token.membership

    def _judge(self, message: messages.ReportScreen) -> RunView:
        """A person is waiting for the highlight. What can wait is left to `_tidy`."""
        execution, self.execution = self.execution, None
        if not (execution and execution.pk == message.execution):
            execution = executions.own_execution(self._member(), message.execution)
        executions.attend(execution, self.capabilities)
        executions.receive_screen(execution, message)
        self.execution = execution
        return view_of(execution, message.id)

    def _tidy(self) -> None:
        self._member()
        if self.execution:
            executions.forget_idle_screens(self.execution)

    def _handle(self, message: RunMessage) -> RunView:
        member, kept, self.execution = self._member(), self.execution, None
        if isinstance(message, messages.StartRun):
            execution = starting.start(
                member,
                message.procedure,
                request_id=message.id,
                origin=message.origin,
                inputs=message.inputs,
                join_at=message.join_at,
                draft=message.draft,
            )
        elif kept and kept.pk == message.execution and isinstance(message, messages.ReportAction):
            execution = kept
        else:
            execution = executions.own_execution(member, message.execution)
        executions.attend(execution, self.capabilities)
        match message:
            case messages.ReportAction():
                executions.report(execution, Acted.read(message.as_json()), message_id=message.id)
            case messages.PressButton():
                answers.press(execution, message)
            case messages.ChooseControl():
                answers.choose(execution, message)
            case messages.PointAtControl():
                answers.point(execution, message)
            case messages.DescribeControl():
                answers.describe(execution, message)
        self.execution = execution
        return view_of(execution, message.id)

    async def _refresh(self, tick: Tick | None = None) -> None:
        def current(execution_id: UUID) -> RunView:
            execution = executions.own_execution(self._member(), execution_id)
            if tick:
                executions.report(execution, tick)
            return view_of(execution)

        try:
            if self.following:
                await self._show(await in_thread(current, self.following))
        except Refusal as refusal:
            await self._refuse(refusal)

    async def _show(self, view: RunView) -> None:
        await self._follow(view.execution)
        self.revision = view.revision
        await self._say(view)
        step = view.step
        is_waiting = step is not None and step.phase in ("ready", "checking", "lost", "elsewhere")
        tick = Tick(step=step.number - 1, phase=step.phase) if step and is_waiting else None
        if tick != self.awaited:
            self.awaited = tick
            self._set_timer(asyncio.create_task(self._tick(tick)) if tick else None)

    async def _tick(self, tick: Tick) -> None:
        await asyncio.sleep(limits.HESITATION_SECONDS if tick.phase == "ready" else limits.CHECK_SECONDS)
        await self._refresh(tick)

    async def _close_if_silent(self) -> None:
        await asyncio.sleep(limits.HELLO_SECONDS)
        await self.close(CLOSE_BASE + Unauthorized.status)

    def _set_timer(self, timer: asyncio.Task[None] | None) -> None:
        if self.timer and self.timer is not asyncio.current_task():
            self.timer.cancel()
        self.timer = timer

    async def _follow(self, execution_id: UUID | None) -> None:
        if execution_id == self.following:
            return
        if self.following:
            await self.channel_layer.group_discard(executions.group_of(self.following), self.channel_name)
        if execution_id:
            await self.channel_layer.group_add(executions.group_of(execution_id), self.channel_name)
        self.following = execution_id

    async def _refuse(self, refusal: Refusal, reply_to: str | None = None) -> None:
        await self._say(
            messages.Problem(
                type="error",
                reply_to=reply_to,
                status=refusal.status,
                field=refusal.field,
                message=refusal.message,
            )
        )
        if isinstance(refusal, Unauthorized):
            await self.close(CLOSE_BASE + refusal.status)

    async def _say(self, message: Document) -> None:
        await self.send(message.model_dump_json(exclude_none=True))


class WatchConsumer(AsyncWebsocketConsumer):
    """Sends only a revision number. The page then asks for what changed, as any signed-in reader would."""

    revision: int | None = None

    async def connect(self) -> None:
        execution_id = self.scope["url_route"]["kwargs"]["pk"]
        await self.accept()
        self.groups = [executions.group_of(execution_id), devices.group_of(self.scope["user"].pk)]
        for group in self.groups:
            await self.channel_layer.group_add(group, self.channel_name)
        await self.run_changed({})

    async def access_changed(self, event: dict[str, Any]) -> None:
        await self.run_changed(event)

    async def run_changed(self, event: dict[str, Any]) -> None:
        revision = await in_thread(self._revision)
        if revision is None:
            await self.close(CLOSE_BASE + NotFound.status)
        elif revision != self.revision:
            # Word of a change may still be on its way when the page connects and reads its result.
            self.revision = revision
            await self.send(json.dumps({"revision": revision}))

    def _revision(self) -> int | None:
        execution_id, user = self.scope["url_route"]["kwargs"]["pk"], self.scope["user"]
        if not (session := self.scope["session"]).exists(session.session_key):
            return None
        for member in Membership.objects.filter(user=user.pk):
            if execution := Execution.objects.visible_to(member).filter(pk=execution_id).first():
                return execution.revision
        return None
