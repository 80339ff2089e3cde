"""The WebSocket consumers: one for clients, and one for portal pages that watch a run."""

import asyncio
import json
import time
from collections.abc import Callable, Coroutine
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import partial
from typing import Any, TypeVar
from urllib.parse import parse_qs
from uuid import UUID

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.utils import translation

from core import limits
from core.documents import Document, read_json
from core.errors import Invalid, NotFound, Outage, RateLimited, Refusal, Unauthorized
from core.messages import say
from core.protocol import messages
from core.protocol.messages import PROTOCOL, Hello, Ping, RunMessage
from core.protocol.run_view import RunView
from guidance.engine.observations import Tick
from guidance.runs import hooks
from guidance.runs.client import Client
from guidance.runs.models import Execution, Stale
from guidance.runs.services import browser_locks, dispatch, executions, starting
from guidance.runs.services.dispatch import Report
from guidance.runs.services.run_views import build_run_view
from infra import outages
from infra.languages import words
from infra.metrics import MESSAGES
from infra.threads import in_slow_thread, in_thread
from teams.languages import language_for
from teams.models import Membership
from teams.services import logins
from teams.services.tokens import bearer_token, find_token, is_valid_token

_Result = TypeVar("_Result")

# A socket closes with 4000 plus the HTTP status that says why.
CLOSE_BASE = 4000
# JSON of fewer characters takes less time to parse than to hand to a thread.
INLINE_PARSE_CHARS = 100_000
# A screen of this many characters has about a thousand elements.
SLOW_CHARS = 700_000


class Overloaded(Refusal):
    status = 503


async def _parse(read: Callable[[str | bytes], _Result], source: str | bytes) -> _Result:
    return read(source) if len(source) < INLINE_PARSE_CHARS else await asyncio.to_thread(read, source)


class ClientConsumer(AsyncWebsocketConsumer):
    """A client's socket. Every reply holds the run's whole view, so the client needs no state."""

    token: str | None = None
    client = Client()
    accept_language = ""
    """The handshake's `Accept-Language` header."""
    language: str = settings.LANGUAGE_CODE
    """The reader's language. It is looked up with the member, so a new choice holds from the next ping."""
    is_for_a_program = False
    """Whether to send English, whatever the header and the person's choice."""
    following: tuple[UUID, ...] = ()
    """The id of the current run; or that of the current task, then of its run if it has one."""
    execution: Execution | None = None
    """The last message's execution, cached with its state, steps and screens."""
    has_unused_screens = False
    """Whether the run may have stored a screen that changed nothing."""
    revision = -1
    pending_tick: Tick | None = None
    """The tick that the timer will report, unless the run moves first."""
    message_count = 0, 0
    """The current minute, and the number of messages received in it."""
    timer: asyncio.TimerHandle | asyncio.Task[None] | None = None

    async def dispatch(self, message: dict[str, Any]) -> None:
        """Call the handler directly. Channels would first wait to close a connection that we never open."""
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        self.accept_language = dict(self.scope["headers"]).get(b"accept-language", b"").decode("latin-1")
        self.language = language_for(None, self.accept_language)
        query = parse_qs(self.scope["query_string"].decode("latin-1"))
        self.is_for_a_program = query.get("language") == ["en"]
        await self.accept()
        self._start_timer(limits.HELLO_SECONDS, partial(self.close, CLOSE_BASE + Unauthorized.status))

    async def disconnect(self, code: int) -> None:
        self._stop_timer()
        await self._follow()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        reply_to, source = None, text_data or bytes_data or ""
        try:
            self._count_message()
            message: messages.ClientMessage | None = await _parse(messages.read_screen_report, source)
            if message is None:
                data = await _parse(partial(read_json, field="message"), source)
                if isinstance(data, dict) and isinstance(data.get("id"), str):
                    reply_to = data["id"]
                message = messages.read_message(data)
            reply_to = getattr(message, "id", reply_to)
            with MESSAGES.labels(message.type).time():
                await self._reply(message, is_slow=len(source) > SLOW_CHARS)
        except Refusal as refusal:
            await self._send_error(refusal, reply_to)

    async def run_changed(self, event: dict[str, Any]) -> None:
        """Send a new view when something else changes the run, such as Stop in the portal."""
        ids = list(map(str, self.following))
        if event["execution"] in ids[1:] or (event["execution"] in ids and event["revision"] > self.revision):
            await self._refresh()

    async def run_begun(self, event: dict[str, Any]) -> None:
        """Send a desktop client its user's new run, whichever client started it."""

        def latest() -> RunView | None:
            execution = starting.find_desktop_run(self._member())
            return self._view_of(execution) if execution else None

        with suppress(Refusal):
            if "desktop" in self.client.capabilities and (view := await in_thread(latest)):
                await self._send_view(view)

    async def access_changed(self, event: dict[str, Any]) -> None:
        self.execution = None
        try:
            await in_thread(self._member)
        except Unauthorized as refusal:
            await self._send_error(refusal)
        else:
            await self._refresh(only_if_new=True)

    def _count_message(self) -> None:
        minute = int(time.monotonic() // 60)
        self.message_count = minute, self.message_count[1] + 1 if self.message_count[0] == minute else 1
        if self.message_count[1] > limits.SOCKET_MESSAGES_A_MINUTE:
            raise RateLimited(
                say("A socket takes {most:,} messages a minute.", most=limits.SOCKET_MESSAGES_A_MINUTE)
            )

    async def _reply(self, message: messages.ClientMessage, *, is_slow: bool) -> None:
        if isinstance(message, Hello):
            await self._handle_hello(message)
        elif isinstance(message, Ping):
            await in_thread(self._member)
            await self._send(messages.Pong(type="pong"))
            # Broadcasts are lost while Redis is down.
            await self._refresh(only_if_new=True)
        else:
            # Runs under way go first.
            is_new = isinstance(message, messages.StartRun | messages.StartTask)
            if is_new and not await in_thread.wait_until_idle(limits.RUN_START_SECONDS):
                raise Overloaded(say("Stepmark is too busy to start another run. Try again in a minute."))
            revision = self.revision
            pool = in_slow_thread if is_slow or getattr(message, "screenshot", None) else in_thread
            await self._send_view(view := await pool(self._handle, message))
            is_idle = isinstance(message, messages.ReportScreen) and view.revision == revision
            self.has_unused_screens |= is_idle
            # Clean up after replying, since a person is waiting for the highlight.
            if self.execution and (is_idle or (view.status != "running" and self.has_unused_screens)):
                await in_thread(executions.delete_unused_screens, self.execution)

    async def _handle_hello(self, hello: Hello) -> None:
        header = dict(self.scope["headers"]).get(b"authorization", b"").decode("latin-1")
        self.token = hello.token or bearer_token(header) or ""
        member = await in_thread(self._member)
        if hello.protocol < 1:
            raise Invalid(say("This server speaks protocol {protocol}.", protocol=PROTOCOL), field="protocol")
        self._stop_timer()
        self.groups = [
            *self.groups,
            logins.channel_group(member.user_id),
            logins.team_channel_group(member.team_id),
        ]
        for group in self.groups[-2:]:
            await self.channel_layer.group_add(group, self.channel_name)
        self.client, self.execution = Client(hello.capabilities, hello.client), None
        protocol, email, team = min(hello.protocol, PROTOCOL), member.user.email, member.team.name
        await self._send(messages.Welcome(type="welcome", protocol=protocol, email=email, team=team))
        await self.run_begun({})

    def _member(self) -> Membership:
        """Return the token's member. Each message does this, since a revocation's broadcast can be lost."""
        if self.token is None:
            raise Unauthorized(say("Open with a hello message."), field="type")
        if (token := find_token(self.token)) is None:
            raise Unauthorized(say("This token is unknown or has been revoked."), field="token")
        if token.is_read_only:
            raise Unauthorized(say("This token may only read, so it cannot run procedures."), field="token")
        self.language = language_for(token.membership.user, self.accept_language)
        return token.membership

    def _in_readers_language(self) -> AbstractContextManager[None]:
        language = settings.LANGUAGE_CODE if self.is_for_a_program else self.language
        return nullcontext() if translation.get_language() == language else translation.override(language)

    def _view_of(self, execution: Execution, reply_to: str | None = None) -> RunView:
        self.is_for_a_program |= execution.is_headless
        with self._in_readers_language():
            view = build_run_view(execution, reply_to)
        return browser_locks.restrict_view(self.client.browser, view, holder=execution.pk)

    def _handle(self, message: messages.StartRun | messages.StartTask | RunMessage) -> RunView:
        kept, self.execution = self.execution, None
        token = self.token or ""
        if isinstance(message, Report) and kept and kept.pk == message.execution and is_valid_token(token):
            with suppress(Stale):
                kept.cached_by = self.channel_name
                dispatch.deliver_report(kept, message, self.client)
                self.execution = kept
                return self._view_of(kept, message.id)
        member, self.has_unused_screens = self._member(), not isinstance(message, messages.StartRun)
        if isinstance(message, messages.StartTask):
            with self._in_readers_language():
                return hooks.task_handler().start(member, message, self.client)
        if isinstance(message, messages.StartRun):
            execution = starting.start(
                member,
                message.procedure,
                request_id=message.id,
                origin=message.origin,
                inputs=message.inputs,
                join_at=message.join_at,
                draft=message.draft,
                capabilities=self.client.capabilities,
            )
        elif hooks.task_handler().is_own_task(member, message.execution):
            with self._in_readers_language():
                return hooks.task_handler().receive(member, message.execution, message, self.client)
        else:
            execution = executions.find_own_execution(member, message.execution)
        dispatch.deliver(member, execution, message, self.client)
        self.execution = execution
        return self._view_of(execution, message.id)

    async def _refresh(self, tick: Tick | None = None, *, only_if_new: bool = False) -> None:
        def current(execution_id: UUID) -> RunView:
            if hooks.task_handler().is_own_task(member := self._member(), execution_id):
                with self._in_readers_language():
                    return hooks.task_handler().receive(member, execution_id, tick, self.client)
            execution = executions.find_own_execution(member, execution_id)
            if tick:
                executions.report(execution, tick)
            return self._view_of(execution)

        try:
            if self.following:
                view = await in_thread(current, self.following[0])
                if view.revision > self.revision or not only_if_new:
                    await self._send_view(view)
        except Refusal as refusal:
            self.execution = None
            await self._send_error(refusal)

    async def _send_view(self, view: RunView) -> None:
        await self._follow(view.execution, *([view.task.run] if view.task and view.task.run else []))
        self.revision = view.revision
        await self._send(view)
        step = view.step
        is_waiting = step is not None and step.phase != "looking" and (step.phase != "blocked" or view.pilot)
        # Waiting for the app's answer or for an approval has no time limit here.
        is_answering = view.awaits and step and step.phase == "checking"
        is_waiting = is_waiting and not (is_answering or (view.pilot and view.pilot.approval))
        tick = Tick(step=step.number - 1, phase=step.phase, turn=view.turn) if step and is_waiting else None
        if tick != self.pending_tick:
            self.pending_tick = tick
            self._stop_timer()
            if tick:
                seconds = limits.HESITATION_SECONDS if tick.phase == "ready" else limits.CONDITION_SECONDS
                self._start_timer(seconds, partial(self._tick, tick))

    async def _tick(self, tick: Tick) -> None:
        try:
            await self._refresh(tick)
        except outages.CAUSES as error:
            await self._send_error(outages.report_outage(error))

    def _start_timer(self, seconds: float, then: Callable[[], Coroutine[Any, Any, None]]) -> None:
        def ring() -> None:
            self.timer = asyncio.create_task(then())

        self.timer = asyncio.get_running_loop().call_later(seconds, ring)

    def _stop_timer(self) -> None:
        if self.timer and self.timer is not asyncio.current_task():
            self.timer.cancel()

    async def _follow(self, *ids: UUID) -> None:
        for each in set(self.following) - set(ids):
            await self.channel_layer.group_discard(executions.group_of(each), self.channel_name)
        for each in set(ids) - set(self.following):
            await self.channel_layer.group_add(executions.group_of(each), self.channel_name)
        self.following = ids

    async def _send_error(self, refusal: Refusal, reply_to: str | None = None) -> None:
        """Send an error. In an outage, close instead: clients resend after a close, not after an error."""
        if isinstance(refusal, Outage):
            await self.close(CLOSE_BASE + refusal.status)
            return
        status, field, text = refusal.status, refusal.field, refusal.message
        problem = messages.Problem(type="error", reply_to=reply_to, status=status, field=field, message=text)
        await self._send(problem)
        if isinstance(refusal, Unauthorized | RateLimited):
            await self.close(CLOSE_BASE + refusal.status)

    async def _send(self, message: Document) -> None:
        with self._in_readers_language():
            text = message.as_text(words)
        # The client has gone, and `disconnect` is next.
        with suppress(OSError):
            await self.send(text)


class WatchConsumer(AsyncWebsocketConsumer):
    """A portal page's socket. It sends only a revision number, and the page fetches the rest over HTTP."""

    revision: int | None = None

    async def connect(self) -> None:
        execution_id = self.scope["url_route"]["kwargs"]["pk"]
        await self.accept()
        self.groups = [executions.group_of(execution_id), logins.channel_group(self.scope["user"].pk)]
        for group in self.groups:
            await self.channel_layer.group_add(group, self.channel_name)
        await self.run_changed({})

    async def access_changed(self, event: dict[str, Any]) -> None:
        await self.run_changed(event)

    async def run_begun(self, event: dict[str, Any]) -> None:
        """Ignore this broadcast to the user's group, which is about another run."""

    async def run_changed(self, event: dict[str, Any]) -> None:
        revision = await in_thread(self._revision)
        if revision is None:
            await self.close(CLOSE_BASE + NotFound.status)
        elif revision != self.revision:
            # A broadcast may arrive for a change that was already sent when the page connected.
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
