from collections.abc import Callable
from functools import cached_property
from typing import Any, ClassVar, Self
from uuid import UUID

from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from core.errors import NotFound
from core.messages import say
from core.protocol.messages import Capability
from core.screen.elements import Screen
from guidance.engine.state import State
from infra.models import TeamOwned
from infra.prepared import compare_and_swap
from procedures.models import Step, Version, readable_by, unrunnable_by
from recorder.models import Screenshot
from teams.models import Membership, TeamQuerySet

# The version of the JSON in this app's rows. States and log entries carry their own.
FORMAT = 1
# The columns that a change to a run stores, and those of which every change from elsewhere alters one.
_STORED = (
    "status",
    "snapshot",
    "revision",
    "screen_id",
    "baseline_id",
    "step_url",
    "screenshot_id",
    "browser",
    "is_verified",
    "finished_at",
)
_COMPARED = ("revision", "redactions", "screen_id", "capabilities")


STATUSES = {"running": _("Running"), "completed": _("Completed"), "stopped": _("Stopped")}


class Stale(Exception):
    """The run was changed elsewhere after this copy was read."""


class ExecutionQuerySet(TeamQuerySet["Execution"]):
    def visible_to(self, member: Membership) -> Self:
        """Leave out the runs of limited procedures, and of versions that include one."""
        rows = super().visible_to(member).filter(version__procedure__deleted_at=None)
        if member.is_owner:
            return rows
        now, ever = (
            Step.objects.filter(version=OuterRef("version"), included__in=unrunnable_by(member, ever=each))
            for each in (False, True)
        )
        own = Q(~Exists(now), user=member.user_id)
        rows = rows.filter(readable_by(member, "version__procedure__folder"))
        return rows.filter(own | ~Exists(ever) if member.can_edit else own)


class ExecutionPartQuerySet(TeamQuerySet[Any]):
    def visible_to(self, member: Membership) -> Self:
        return self.filter(execution__in=Execution.objects.visible_to(member))


class Execution(TeamOwned):
    """One person's run through one published version, or an editor's through a copy of a draft."""

    class Starter(models.TextChoices):
        PERSON = "person", _("A person")
        BATCH = "batch", _("A batch")
        AGENT = "agent", _("The agent")
        RUN = "run", _("A command")
        CHECK = "check", _("A check")
        CALL = "call", _("Another program")
        TOOL = "tool", _("An agent’s tool")
        SCHEDULE = "schedule", _("A schedule")

    WITH_OWN_BROWSER = (Starter.RUN, Starter.CHECK, Starter.CALL, Starter.TOOL, Starter.SCHEDULE)

    version = models.ForeignKey(Version, models.CASCADE, verbose_name=_("version"), related_name="executions")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, verbose_name=_("user"), related_name="+"
    )
    request_id = models.CharField(
        verbose_name=_("request id"),
        max_length=200,
        editable=False,
        help_text=_("Makes a resent start harmless."),
    )
    origin = models.CharField(
        verbose_name=_("origin"),
        max_length=300,
        blank=True,
        help_text=_("Where the procedure's site is, for this run."),
    )
    keeps_to_origin = models.BooleanField(
        verbose_name=_("keeps to origin"),
        default=False,
        editable=False,
        help_text=_("That stands in for all of the site's own origins."),
    )
    starter = models.CharField(
        verbose_name=_("starter"), max_length=10, choices=Starter, default=Starter.PERSON, editable=False
    )
    browser = models.CharField(
        verbose_name=_("browser"),
        max_length=200,
        blank=True,
        editable=False,
        help_text=_("The one that acts in it."),
    )
    status = models.CharField(verbose_name=_("status"), max_length=20, choices=STATUSES)
    outline = models.JSONField(
        verbose_name=_("outline"),
        default=list,
        editable=False,
        help_text=_("If it includes other procedures: for each step, the ids of its includers and its own."),
    )
    snapshot = models.JSONField(
        verbose_name=_("snapshot"), help_text=_("The engine's state after the last log entry.")
    )
    revision = models.PositiveIntegerField(
        verbose_name=_("revision"), default=0, help_text=_("The number of log entries.")
    )
    redactions = models.PositiveIntegerField(
        verbose_name=_("redactions"),
        default=0,
        editable=False,
        help_text=_("How often its steps and screens have been rewritten."),
    )
    screen = models.ForeignKey(
        "SeenScreen", models.SET_NULL, verbose_name=_("screen"), null=True, editable=False, related_name="+"
    )
    baseline = models.ForeignKey(
        "SeenScreen", models.SET_NULL, verbose_name=_("baseline"), null=True, editable=False, related_name="+"
    )
    step_url = models.TextField(
        verbose_name=_("step url"),
        blank=True,
        editable=False,
        help_text=_("Where the target was last found."),
    )
    screenshot = models.ForeignKey(
        Screenshot,
        models.RESTRICT,
        verbose_name=_("screenshot"),
        null=True,
        editable=False,
        related_name="+",
        help_text=_("Of the open step's control, in case it becomes a repair."),
    )
    capabilities = models.TextField(
        verbose_name=_("capabilities"),
        blank=True,
        editable=False,
        help_text=_("Of the client, between spaces."),
    )
    is_verified = models.BooleanField(
        verbose_name=_("is verified"), default=False, help_text=_("It reached the end without skipping.")
    )
    finished_at = models.DateTimeField(verbose_name=_("finished at"), null=True, blank=True)

    objects = ExecutionQuerySet.as_manager()
    ON_ERASURE: ClassVar = {"redactions": models.F("redactions") + 1}
    """Stored together with any erased text, so that no cached copy of the run can write the text back."""
    cached_by: str | None = None
    """The channel of the socket that keeps this copy between messages, and changes it without a lock."""
    starts_on_server = False
    """Set while a batch's row starts on the server, before it has its `on_server`."""
    _parsed_state: tuple[object, State] | None = None
    _as_read: dict[str, object]
    _deferred: list[Callable[[], object]]

    class Meta:
        verbose_name = _("execution")
        verbose_name_plural = _("executions")
        ordering = ["-created_at"]
        constraints = [
            models.UniqueConstraint(fields=["team", "user", "request_id"], name="one_run_a_request")
        ]

    def __str__(self) -> str:
        return _("{title}, run by {user}").format(title=self.version.title, user=self.user)

    def get_absolute_url(self) -> str:
        return reverse("runs:run", args=[self.pk])

    @property
    def state(self) -> State:
        if self._parsed_state is None or self._parsed_state[0] is not self.snapshot:
            self._parsed_state = self.snapshot, State.read(self.snapshot)
        return self._parsed_state[1]

    @state.setter
    def state(self, state: State) -> None:
        self.snapshot, self.status = state.as_json(), state.status
        self._parsed_state = self.snapshot, state

    @property
    def values(self) -> dict[str, str]:
        return {each.key: each.value for each in self.state.values}

    @cached_property
    def steps(self) -> list[Step]:
        if not self.outline:
            return list(self.version.steps.select_related("site"))
        ids = {UUID(each) for path in self.outline for each in path}
        rows = Step.objects.select_related("site", "version").in_bulk(ids)
        deleted = Step(
            version=self.version,
            position=0,
            kind=Step.Kind.MANUAL,
            action="other",
            instruction=say("A step of a procedure that has been deleted."),
        )
        paths = ([rows.get(UUID(each), deleted) for each in path] for path in self.outline)
        return [step.within(includers) for *includers, step in paths]

    @cached_property
    def from_steps(self) -> dict[object, Any]:
        """A cache of what is computed from the steps, which is dropped with them."""
        return {}

    @cached_property
    def message_ids(self) -> set[str]:
        """The ids of the messages in the log."""
        return set(self.log.values_list("message_id", flat=True))

    @property
    def is_headless(self) -> bool:
        return self.starter in self.WITH_OWN_BROWSER

    @property
    def is_unwatched(self) -> bool:
        """Whether it is headless, or a batch's row in the server's browser."""
        return self.is_headless or self.starts_on_server or hasattr(self, "on_server")

    @property
    def is_a_check(self) -> bool:
        """Whether a check started it. Such a run has a user only because its browser needs a token."""
        return self.starter == self.Starter.CHECK

    @property
    def actor_name(self) -> str:
        return str(self.Starter.CHECK.label) if self.is_a_check else str(self.user)

    @property
    def was_piloted(self) -> bool:
        return self.state.pilot is not None and self.state.pilot.acts > 0

    def origins_for(self, step: Step) -> list[str]:
        if self.keeps_to_origin and step.site_id and step.site_id == self.version.procedure.site_id:
            return [self.origin]
        return step.site.origins if step.site else []

    @property
    def has_only_pixels(self) -> bool:
        return self.screen is not None and not (self.screen.screen.url or self.screen.screen.app)

    def lock(self) -> None:
        """Reload and lock the row. Cached steps and screens are slow to read: only a redaction drops them."""
        cached, redactions = dict(self._state.fields_cache), self.redactions
        self.__dict__.pop("message_ids", None)
        try:
            self.refresh_from_db(from_queryset=Execution.objects.select_for_update())
        except Execution.DoesNotExist:
            raise NotFound(say("There is no run with this id."), field="execution") from None
        if self.redactions != redactions:
            self.__dict__.pop("steps", None)
            self.__dict__.pop("from_steps", None)
            return
        for name, row in cached.items():
            if row and row.pk == getattr(self, f"{name}_id", None):
                setattr(self, name, row)

    def begin_change(self) -> None:
        self._as_read, self._deferred = {name: getattr(self, name) for name in _STORED + _COMPARED}, []

    def defer(self, write: Callable[[], object]) -> None:
        """Run `write` when the change is stored. Computing a change must itself store nothing."""
        self._deferred.append(write)

    def store_change(self) -> None:
        """Store the row and run the deferred writes, in the caller's transaction. Raise `Stale` on a miss."""
        then, now = self._as_read, self.__dict__
        changes = {name: now[name] for name in _STORED if now[name] is not then[name] or name == "revision"}
        if not compare_and_swap(self, {name: then[name] for name in _COMPARED}, changes):
            raise Stale
        deferred = self._deferred
        self.begin_change()
        for write in deferred:
            write()

    def client_can(self, capability: Capability) -> bool:
        return capability in self.capabilities.split()

    def accepts_message(self, message_id: str) -> bool:
        """Whether the run is going on and has not yet logged this message."""
        return self.status == "running" and not (message_id and message_id in self.message_ids)


class SeenScreen(TeamOwned):
    """A screen that a client reported. It is stored apart from the log, which replays without it."""

    execution = models.ForeignKey(Execution, models.CASCADE, related_name="screens")
    message_id = models.CharField(max_length=200, blank=True, help_text="By which a later screen names it.")
    format = models.PositiveSmallIntegerField(default=FORMAT)
    data = models.JSONField()

    def __str__(self) -> str:
        return self.screen.title or "Screen"

    @cached_property
    def screen(self) -> Screen:
        return Screen.read(self.data)


class LogEntry(TeamOwned):
    """One observation, and what the engine decided on it."""

    execution = models.ForeignKey(Execution, models.CASCADE, related_name="log")
    seq = models.PositiveIntegerField(verbose_name=_("seq"))
    message_id = models.CharField(max_length=200, blank=True)
    engine_version = models.PositiveSmallIntegerField()
    step = models.PositiveIntegerField(
        verbose_name=_("step"), help_text=_("The index of the step that was open.")
    )
    observation = models.JSONField(verbose_name=_("observation"))
    commands = models.JSONField(verbose_name=_("commands"))
    screen = models.ForeignKey(SeenScreen, models.SET_NULL, null=True, editable=False, related_name="entries")

    objects = ExecutionPartQuerySet.as_manager()

    objects = ExecutionPartQuerySet.as_manager()

    class Meta:
        ordering = ["seq"]
        verbose_name = _("log entry")
        verbose_name_plural = _("log entries")
        constraints = [models.UniqueConstraint(fields=["execution", "seq"], name="one_entry_a_seq")]

    def __str__(self) -> str:
        return _("Entry {number}").format(number=self.seq)
