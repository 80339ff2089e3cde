"""Procedures, their versions and their steps."""

import copy
import uuid
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, get_args

from django.conf import settings
from django.db import models
from django.db.models import Max, Q
from django.urls import reverse
from django.utils import timezone

from composer.models import Template
from core.documents import Document, fingerprint_of
from core.screen.bindings import Binding, Slot, inputs_of
from core.screen.conditions import Condition, TextShown, UrlMatches, app_in, read_conditions
from core.screen.events import MOVES, Event, EventType
from core.screen.framing import Framing, Markup, frame
from core.screen.targets import Target
from core.screen.urls import url_matches, url_pattern
from core.teams.models import Membership, Site, TeamOwned, TeamQuerySet, Trashable, TrashableQuerySet
from procedures.compositions import Composition
from recorder.models import RefinedWorkflow, Screenshot

if TYPE_CHECKING:
    from procedures.models.library import Tag

# The version of the JSON in a version's steps. Raising it takes a data migration.
FORMAT = 1
_PLACE = ("id", "team_id", "created_at", "version_id", "position")


class ProcedureQuerySet(TrashableQuerySet["Procedure"]):
    def visible_to(self, member: Membership) -> Self:
        rows = super().visible_to(member)
        return rows if member.can_edit else rows.exclude(published=None)

    def in_use(self) -> Self:
        return self.filter(published__isnull=False, archived_at=None, deleted_at=None)

    def to_choose_from(self, member: Membership) -> Self:
        return self.visible_to(member).in_use().select_related("published").order_by("published__title")


class Procedure(Trashable):
    site = models.ForeignKey(Site, models.RESTRICT, null=True, blank=True, related_name="procedures")
    source = models.ForeignKey(
        RefinedWorkflow, models.SET_NULL, null=True, blank=True, related_name="procedures"
    )
    source_revision = models.PositiveIntegerField(
        default=0, editable=False, help_text="The workflow's, when it was learnt from."
    )
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    folder = models.ForeignKey("Folder", models.SET_NULL, null=True, blank=True, related_name="procedures")
    tags: "models.ManyToManyField[Tag, Any]" = models.ManyToManyField(
        "Tag", blank=True, related_name="procedures"
    )
    favoured_by = models.ManyToManyField(Membership, editable=False, related_name="favourites")
    updated_at = models.DateTimeField(
        default=timezone.now, editable=False, help_text="When it was last published."
    )
    archived_at = models.DateTimeField(null=True, blank=True)
    published = models.OneToOneField("Version", models.SET_NULL, null=True, blank=True, related_name="+")
    draft = models.OneToOneField("Version", models.SET_NULL, null=True, blank=True, related_name="+")
    changed_in = models.PositiveIntegerField(
        default=0, editable=False, help_text="The last version with a change that earlier runs did not try."
    )
    is_redacted = models.BooleanField(
        default=False, editable=False, help_text="Something was erased from it, which a run may see again."
    )
    import_notes = models.JSONField(
        default=list, editable=False, help_text="What its import could not carry over."
    )
    pages = models.JSONField(
        default=list, editable=False, help_text="Where the published version is done. Derived from its steps."
    )

    objects = ProcedureQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]
        indexes = [models.Index(fields=["team", "-updated_at"])]

    def __str__(self) -> str:
        return self.current.title

    def get_absolute_url(self) -> str:
        return reverse("procedures:procedure", args=[self.pk])

    @property
    def current(self) -> "Version":
        """What readers get, or the draft of a procedure that has no readers yet."""
        version = self.published or self.draft
        assert version is not None
        return version

    @property
    def latest(self) -> "Version":
        """What an editor works from."""
        return self.draft or self.current

    @property
    def is_in_use(self) -> bool:
        """It is offered to people, and can be run."""
        return self.published_id is not None and not (self.archived_at or self.deleted_at)

    @property
    def can_learn_more(self) -> bool:
        return bool(self.source and self.source.count and self.source.revision != self.source_revision)

    def next_number(self) -> int:
        return (self.versions.aggregate(last=Max("number"))["last"] or 0) + 1

    def published_step(self, key: uuid.UUID) -> "Step | None":
        return Step.objects.filter(version=self.published_id, key=key).first()


class VersionQuerySet(TeamQuerySet["Version"]):
    def visible_to(self, member: Membership) -> Self:
        rows = super().visible_to(member).filter(procedure__deleted_at=None)
        return rows if member.can_edit else rows.exclude(number=None)


class Version(TeamOwned):
    """A draft until it is given a number. From then on it never changes."""

    procedure = models.ForeignKey(Procedure, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField(null=True, blank=True)
    is_trial = models.BooleanField(
        default=False, editable=False, help_text="A copy of a draft, which stays as it is for a run."
    )
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    title = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    phrases = models.TextField(blank=True, help_text="Other words in which people ask for it, one a line.")
    published_at = models.DateTimeField(null=True, blank=True)
    published_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )

    objects = VersionQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]
        constraints = [
            models.UniqueConstraint(fields=["procedure", "number"], name="one_version_a_number"),
            models.UniqueConstraint(
                fields=["procedure"], condition=Q(number=None, is_trial=False), name="one_draft"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.title} ({'draft' if self.is_draft else f'version {self.number}'})"

    @property
    def is_draft(self) -> bool:
        return self.number is None

    @property
    def details(self) -> dict[str, str]:
        return {"title": self.title, "description": self.description, "phrases": self.phrases}

    @property
    def details_fingerprint(self) -> str:
        return fingerprint_of(self.details)

    @property
    def fingerprint(self) -> str:
        """Equal for two versions that say and do the same."""
        return fingerprint_of([self.details, *(step.fingerprint for step in self.steps.all())])

    @property
    def inputs(self) -> list[tuple[Slot, "Step"]]:
        """Each with the step that first needs it."""
        steps = list(self.steps.all())
        found = inputs_of(step.bound for step in steps)
        return [(slot, steps[index]) for index, slots in found.items() for slot in slots]

    def works_like(self, other: "Version") -> bool:
        ours, theirs = list(self.steps.all()), list(other.steps.all())
        return len(ours) == len(theirs) and all(map(Step.works_like, ours, theirs))


class Answer(Document):
    """After which a step is done. With no question, it always is."""

    question: uuid.UUID | None = None
    """An earlier step's id."""
    answer: str = ""


class StepQuerySet(TeamQuerySet["Step"]):
    def visible_to(self, member: Membership) -> Self:
        return self.filter(version__in=Version.objects.visible_to(member))


class Step(TeamOwned):
    class Kind(models.TextChoices):
        ACTION = "action", "An action in the app"
        NOTE = "note", "A note to read"
        TIP = "tip", "A tip"
        WARNING = "warning", "A warning"
        MANUAL = "manual", "Something to do and confirm"
        QUESTION = "question", "A question, on whose answer later steps depend"
        PROCEDURE = "procedure", "Another procedure"
        COMPOSE = "compose", "A text, written from the run’s data"
        ASK = "ask", "A question for the model"

    version = models.ForeignKey(Version, models.CASCADE, related_name="steps")
    key = models.UUIDField(default=uuid.uuid4, editable=False, help_text="The same in every version.")
    position = models.PositiveIntegerField()
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.ACTION)
    action = models.CharField(max_length=20, choices=[(name, name) for name in get_args(EventType)])
    heading = models.CharField(max_length=200, blank=True, help_text="Of the section that begins with it.")
    instruction = models.TextField()
    example = models.TextField(
        blank=True, help_text="What was entered in the recording, shown as an example."
    )
    value = models.TextField(
        blank=True, help_text="A value that is part of the task, such as the key to press."
    )
    option = models.TextField(blank=True, help_text="The app's own value for the option that was chosen.")
    is_optional = models.BooleanField(default=False, help_text="A run may go on without it.")
    options = models.JSONField(default=list, blank=True, help_text="A question's answers.")
    included = models.ForeignKey(Procedure, models.SET_NULL, null=True, blank=True, related_name="+")
    composition = models.JSONField(null=True, blank=True, help_text="What it writes.")
    template = models.ForeignKey(
        Template,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="Where that was copied from.",
    )
    depends_on = models.UUIDField(null=True, blank=True, help_text="The key of an earlier question.")
    on_answer = models.TextField(blank=True, help_text="The answer to it after which this step is done.")
    binding = models.JSONField(default=dict, blank=True, help_text="Its inputs and variables.")
    site = models.ForeignKey(Site, models.RESTRICT, null=True, blank=True, related_name="+")
    url = models.TextField(blank=True, help_text="Where it was recorded, or where a move leads.")
    target = models.JSONField(null=True, blank=True)
    destination = models.JSONField(null=True, blank=True, help_text="The target that a drag ends on.")
    preconditions = models.JSONField(default=list, blank=True)
    success_conditions = models.JSONField(default=list, blank=True)
    screenshot = models.ForeignKey(Screenshot, models.RESTRICT, null=True, blank=True, related_name="+")
    markup = models.JSONField(
        default=dict, blank=True, help_text="Its screenshot's crop, arrows and captions."
    )

    objects = StepQuerySet.as_manager()
    includers: Sequence["Step"] = ()
    """In a run, the steps through which its procedure is included, outermost first."""

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["version", "key"], name="one_step_a_key")]

    def __str__(self) -> str:
        return self.words

    @property
    def words(self) -> str:
        """Its instruction outside any run."""
        return self.bound.filled(self.instruction, {})

    @property
    def lead(self) -> str:
        """What goes before its words where there is no colour or icon to say so."""
        return f"{self.kind.capitalize()}: " if self.kind in (self.Kind.TIP, self.Kind.WARNING) else ""

    @property
    def is_only_read(self) -> bool:
        return self.kind in (self.Kind.NOTE, self.Kind.TIP, self.Kind.WARNING)

    @property
    def is_only_words(self) -> bool:
        return self.is_only_read or (self.kind == self.Kind.MANUAL and not self.target)

    @property
    def content(self) -> dict[str, Any]:
        """All but where it stands."""
        names = (each.attname for each in self._meta.fields)
        return {name: getattr(self, name) for name in names if name not in _PLACE}

    @property
    def fingerprint(self) -> str:
        return fingerprint_of(self.content)

    @property
    def framing(self) -> Framing | None:
        if self.screenshot is None:
            return None
        size = self.screenshot.width, self.screenshot.height
        return frame(size, self.bundle).marked_up(Markup.read(self.markup), size)

    @cached_property
    def bundle(self) -> Target | None:
        return Target.read(self.target) if self.target else None

    @cached_property
    def drop_bundle(self) -> Target | None:
        return Target.read(self.destination) if self.destination else None

    @cached_property
    def bound(self) -> Binding:
        return Binding.read(self.binding)

    @cached_property
    def composed(self) -> Composition | None:
        return Composition.read(self.composition) if self.composition else None

    @property
    def writes(self) -> list[Slot]:
        return [each.scoped(self.scope) for each in self.composed.slots] if self.composed else []

    @property
    def scope(self) -> str:
        """In a run, what goes before the keys of an included procedure."""
        return "".join(f"step{each.position + 1}_" for each in self.includers)

    @property
    def has_input(self) -> bool:
        """It enters text, or is done on a record. Either may be an input or a constant."""
        if enters := self.bound.enters:
            return enters.kind in ("text", "secret")
        return self.bound.record is not None or (self.action in ("input", "select") and bool(self.value))

    @property
    def default(self) -> str:
        """Of its input."""
        return next((each.default or "" for each in reversed(self.bound.uses)), "")

    @property
    def before(self) -> list[Condition]:
        return read_conditions(self.preconditions)

    @property
    def app(self) -> str | None:
        """The desktop app in which it is done."""
        return app_in(self.before)

    @property
    def after(self) -> list[Condition]:
        return read_conditions(self.success_conditions)

    @property
    def event(self) -> Event:
        """Its action, without any record's data."""
        return Event.read({"type": self.action, "value": self.value or None, "target": self.bundle})

    @property
    def pages(self) -> list[str]:
        """Patterns that the address must match for it to be done."""
        return [each.pattern for each in self.before if isinstance(each, UrlMatches)]

    @property
    def only_leads_on(self) -> bool:
        element = self.bundle.element if self.bundle else None
        is_link = self.action == "click" and element is not None and element.is_link
        is_confirmed = any(isinstance(each, TextShown) for each in self.after)
        return self.action in (*MOVES, "hover", "scroll") or (is_link and not is_confirmed)

    @property
    def only_if(self) -> Answer:
        return Answer(question=self.depends_on, answer=self.on_answer)

    @property
    def takes_checks(self) -> bool:
        return self.kind in (self.Kind.ACTION, self.Kind.MANUAL)

    def within(self, includers: Sequence["Step"]) -> "Step":
        """As a run has it. Its inputs are its own, even if the including procedure has their namesakes."""
        step = copy.copy(self)
        step.includers = includers
        step.bound = self.bound.scoped(step.scope)
        for placeholder, slot in self.bound.placeholders.items():
            step.instruction = step.instruction.replace(placeholder, slot.scoped(step.scope).placeholder)
        return step

    def works_like(self, other: "Step") -> bool:
        """Whether a run would fare the same in both, however they are worded."""
        fields = ("target", "preconditions", "success_conditions", "binding", "included_id", "on_answer")
        return all(getattr(self, name) == getattr(other, name) for name in (*fields, "composition"))

    def says_the_same_as(self, other: "Step") -> bool:
        """Whether one instruction would do for both."""
        return (self.value, self.bound.placeholders) == (other.value, other.bound.placeholders)

    def shares_page_with(self, other: "Step") -> bool:
        """A learnt address also knows which of its parts name a record."""
        return self.site_id == other.site_id and any(
            url_matches(pattern, self.url) for pattern in [url_pattern(other.url), *other.pages]
        )


WRITTEN_KINDS = [each for each in Step.Kind.choices if each[0] != Step.Kind.ACTION]
