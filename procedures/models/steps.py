import copy
import uuid
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Self, cast, get_args

from django.apps import apps
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from composer.models import Template
from composer.text.documents import TextDocument
from composer.text.plain import map_texts
from core.conditions.types import Condition, TextShown, UrlMatches, read_conditions, required_app
from core.documents import Document, fingerprint_of
from core.effects.classifier import Access, Classification, StepFacts, classify
from core.effects.recorded import StepEffects
from core.language.text import shorten
from core.logic import LIST_TESTS, LOGIC_KINDS, Logic
from core.messages import Message, with_values_changed
from core.screen.bindings import Binding, Record, Slot
from core.screen.elements import Element, Screen
from core.screen.events import MOVES, Event, EventType
from core.screen.framing import Framing, Markup, frame_target
from core.screen.targets import Target
from core.screen.urls import origin_of, url_matches, url_pattern, with_part, without_masked_parts
from infra.languages import MessageField, words
from infra.models import TeamOwned
from procedures import rich_text
from procedures.compositions import Composition
from recorder.mining import wording
from recorder.models import Screenshot
from teams.models import Membership, Site, TeamQuerySet

_PLACE_FIELDS = ("id", "team_id", "created_at", "version_id", "position")
# An approval is stored as a fingerprint, so a field that was added later counts only once it has a value.
_ADDED_FIELDS = ("access", "result_screenshot_id", "rich_instruction", "alt_text", "logic")


class Answer(Document):
    """The answer that a step depends on. With no question, the step is always done."""

    question: uuid.UUID | None = None
    """An earlier step's id."""
    answer: str = ""


class StepQuerySet(TeamQuerySet["Step"]):
    def visible_to(self, member: Membership) -> Self:
        return self.filter(version__in=apps.get_model("procedures.Version").objects.visible_to(member))


class Step(TeamOwned):
    class Kind(models.TextChoices):
        ACTION = "action", _("An action in the app")
        NOTE = "note", _("A note to read")
        TIP = "tip", _("A tip")
        WARNING = "warning", _("A warning")
        MANUAL = "manual", _("Something to do and confirm")
        QUESTION = "question", _("A question, on whose answer later steps depend")
        PROCEDURE = "procedure", _("Another procedure")
        COMPOSE = "compose", _("A text, written from the run’s data")
        ASK = "ask", _("A question for the model")
        DECIDE = "decide", _("A decision, on which later steps depend")
        WAIT = "wait", _("A wait for something on the page")
        REPEAT = "repeat", _("A loop")
        READ = "read", _("A list to read into rows")
        WEBHOOK = "webhook", _("A webhook to send")
        END = "end", _("An early end")

    version = models.ForeignKey("Version", models.CASCADE, related_name="steps", verbose_name=_("version"))
    key = models.UUIDField(default=uuid.uuid4, editable=False, help_text="The same in every version.")
    position = models.PositiveIntegerField(verbose_name=_("position"))
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.ACTION, verbose_name=_("kind"))
    action = models.CharField(
        max_length=20, choices=[(name, name) for name in get_args(EventType)], verbose_name=_("action")
    )
    heading = models.CharField(
        max_length=200,
        blank=True,
        help_text=_("Of the section that begins with it."),
        verbose_name=_("heading"),
    )
    instruction = MessageField(verbose_name=_("instruction"))
    rich_instruction = models.JSONField(
        null=True,
        blank=True,
        editable=False,
        help_text="The instruction as a document, if it has formatting.",
    )
    example = models.TextField(
        blank=True,
        help_text=_("What was entered in the recording, shown as an example."),
        verbose_name=_("example"),
    )
    value = models.TextField(
        blank=True, help_text="A value that is part of the task, such as the key to press."
    )
    option = models.TextField(blank=True, help_text="The app's own value for the option that was chosen.")
    is_optional = models.BooleanField(
        default=False, help_text=_("A run may go on without it."), verbose_name=_("is optional")
    )
    options = models.JSONField(default=list, blank=True, help_text="A question's answers.")
    included = models.ForeignKey("Procedure", models.SET_NULL, null=True, blank=True, related_name="+")
    composition = models.JSONField(null=True, blank=True, help_text="What it writes.")
    logic = models.JSONField(null=True, blank=True, editable=False, help_text="How it decides or repeats.")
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
    binding = models.JSONField(
        default=dict, blank=True, help_text=_("Its inputs and variables."), verbose_name=_("binding")
    )
    site = models.ForeignKey(Site, models.RESTRICT, null=True, blank=True, related_name="+")
    url = models.TextField(
        blank=True, help_text=_("Where it was recorded, or where a move leads."), verbose_name=_("url")
    )
    target = models.JSONField(null=True, blank=True, verbose_name=_("target"))
    destination = models.JSONField(null=True, blank=True, help_text="The target that a drag ends on.")
    preconditions = models.JSONField(default=list, blank=True, verbose_name=_("preconditions"))
    success_conditions = models.JSONField(default=list, blank=True, verbose_name=_("success conditions"))
    effects = models.JSONField(
        null=True,
        blank=True,
        editable=False,
        help_text=_("What the app did in answer to it."),
        verbose_name=_("effects"),
    )
    labels = models.JSONField(
        default=dict, blank=True, editable=False, help_text="Its control's label, by language."
    )
    access = models.CharField(
        max_length=5,
        blank=True,
        choices=[("read", _("It only reads")), ("write", _("It changes data"))],
        help_text=_("An editor's word, which overrules the evidence."),
        verbose_name=_("access"),
    )
    screenshot = models.ForeignKey(Screenshot, models.RESTRICT, null=True, blank=True, related_name="+")
    alt_text = models.TextField(
        blank=True,
        help_text=_("What its picture shows, for those who cannot see it."),
        verbose_name=_("alt text"),
    )
    result_screenshot = models.ForeignKey(
        Screenshot,
        models.RESTRICT,
        null=True,
        blank=True,
        related_name="+",
        help_text="The page after it, which a guide shows if this step is its last.",
    )
    markup = models.JSONField(
        default=dict, blank=True, help_text="Its screenshot's crop, arrows and captions."
    )

    objects = StepQuerySet.as_manager()
    includers: Sequence["Step"] = ()
    """In a run, the steps that include this step's procedure, outermost first."""
    unscoped: "Step | None" = None
    """For a step with `includers`, the step as its own procedure has it."""
    original: "Step | None" = None
    """For a reader's copy whose translation is out of date, the step as it is written now."""
    picture_id: uuid.UUID | None = None
    """For a reader's copy, the `StepPicture` that it shows."""

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["version", "key"], name="one_step_a_key")]
        verbose_name = _("step")
        verbose_name_plural = _("steps")

    def __str__(self) -> str:
        return words(self.words)

    @property
    def words(self) -> str:
        """The instruction as it is shown outside a run, with its placeholders filled in."""
        return self.bound.filled(self.instruction, {})

    @property
    def sentence(self) -> str:
        """The instruction, as a message if Stepmark would write it so. An import has only the English."""
        if isinstance(self.instruction, Message) or self.rich_instruction:
            return self.instruction
        return own if (own := self.generated) == self.instruction else self.instruction

    @property
    def generated(self) -> str:
        """What Stepmark would write for its action."""
        return wording.instruction(self.event, Screen(), self.bound) if self.kind == self.Kind.ACTION else ""

    def label_in(self, language: str | None) -> str:
        """Return its control's label as runs have seen it in this language, or "" if none has."""
        if not language or self.kind != self.Kind.ACTION or self.bound.record:
            return ""
        same = (
            each for code, each in self.labels.items() if code.partition("-")[0] == language.partition("-")[0]
        )
        return str(self.labels.get(language) or next(same, ""))

    @property
    def document(self) -> TextDocument:
        return rich_text.from_stored(words(self.instruction), self.rich_instruction)

    def filled_document(self, values: Mapping[str, str]) -> TextDocument:
        return map_texts(self.document, lambda text: self.bound.filled(text, values))

    def reword(self, instruction: str) -> None:
        """Set the instruction. The words that stay keep their formatting."""
        if instruction != self.instruction or isinstance(instruction, Message):
            self.instruction, self.rich_instruction = rich_text.reworded(self.rich_instruction, instruction)

    def rename_placeholder(self, old: str, new: str) -> None:
        self.reword(with_values_changed(self.instruction, lambda text: text.replace(old, new)))

    @property
    def picture_description(self) -> str:
        return self.alt_text or gettext("Screenshot: {words}").format(words=shorten(str(self), 200))

    @property
    def lead(self) -> str:
        """The prefix “Tip: ” or “Warning: ”, for formats that have no colour or icon."""
        if self.kind == self.Kind.TIP:
            return gettext("Tip:") + " "
        return gettext("Warning:") + " " if self.kind == self.Kind.WARNING else ""

    @property
    def is_informational(self) -> bool:
        return self.kind in (self.Kind.NOTE, self.Kind.TIP, self.Kind.WARNING)

    @property
    def is_text_only(self) -> bool:
        return self.is_informational or (self.kind == self.Kind.MANUAL and not self.target)

    @property
    def content(self) -> dict[str, Any]:
        """The field values, without those that tie the row to a version and position."""
        names = (each.attname for each in self._meta.fields)
        return {name: getattr(self, name) for name in names if name not in _PLACE_FIELDS}

    @property
    def fingerprint(self) -> str:
        return self.fingerprint_for(self.content)

    @staticmethod
    def fingerprint_for(content: dict[str, Any]) -> str:
        """Hash a step's content without its effects and labels, which a run may add to a published step."""
        unset = {name for name in _ADDED_FIELDS if not content.get(name)}
        return fingerprint_of(
            {name: content[name] for name in content.keys() - unset - {"effects", "labels"}}
        )

    @property
    def control_digest(self) -> str:
        """A digest of its label and its screenshot. A change outdates the screenshots of other languages."""
        return fingerprint_of([self.screenshot_id, self.parsed_target and self.parsed_target.label])

    @property
    def screenshot_url(self) -> str:
        if self.picture_id:
            return reverse("procedures:step-picture-file", args=[self.picture_id])
        return reverse("procedures:screenshot", args=[self.pk])

    @property
    def target_top(self) -> int:
        return Markup.read(self.markup).target_top or 0

    @property
    def framing(self) -> Framing | None:
        if self.screenshot is None:
            return None
        size = self.screenshot.width, self.screenshot.height
        return frame_target(size, self.parsed_target).marked_up(Markup.read(self.markup), size)

    @property
    def result(self) -> "Step | None":
        """An unsaved step that shows the result's screenshot, whole and with no marker."""
        if self.result_screenshot is None:
            return None
        shown = {"instruction": gettext("The result"), "screenshot": self.result_screenshot}
        return Step(pk=self.pk, key=self.key, kind=self.Kind.NOTE, **shown)

    @cached_property
    def parsed_target(self) -> Target | None:
        """The parsed `target`."""
        return Target.read(self.target) if self.target else None

    @cached_property
    def drop_target(self) -> Target | None:
        return Target.read(self.destination) if self.destination else None

    @cached_property
    def bound(self) -> Binding:
        return Binding.read(self.binding)

    @cached_property
    def recorded(self) -> StepEffects:
        """The parsed `effects`. Empty if the control varies between runs, since they then prove nothing."""
        is_usable = self.effects and not self.control_varies
        return StepEffects.read(self.effects) if is_usable else StepEffects()

    @property
    def control_varies(self) -> bool:
        return self.bound.record is not None and self.bound.record.is_open_to_any_command

    @property
    def facts(self) -> StepFacts:
        return StepFacts(
            cast(EventType, self.action),
            self.parsed_target.control if self.parsed_target else None,
            self.value,
            self.recorded,
            self.after,
            cast(Access, self.access) or None,
            self.control_varies,
            self.bound.record is not None and self.bound.record.is_only_a_name,
        )

    @property
    def classification(self) -> Classification | None:
        """Whether the step reads or writes. None unless it is an action."""
        return classify(self.facts) if self.kind == self.Kind.ACTION else None

    @property
    def may_write(self) -> bool:
        return self.kind == self.Kind.ACTION and classify(self.facts).may_write

    @cached_property
    def composed(self) -> Composition | None:
        return Composition.read(self.composition) if self.composition else None

    @cached_property
    def parsed_logic(self) -> Logic | None:
        return Logic.read(self.logic or {}) if self.kind in LOGIC_KINDS else None

    @property
    def is_about_a_list(self) -> bool:
        """Whether it looks at a list on the page."""
        if self.kind == self.Kind.REPEAT:
            return not self.bound.operands
        return self.kind == self.Kind.READ or bool(self.parsed_logic and self.parsed_logic.test in LIST_TESTS)

    @property
    def is_about_a_control(self) -> bool:
        return self.parsed_logic is not None and self.parsed_logic.test == "control"

    @property
    def writes(self) -> list[Slot]:
        return [each.scoped(self.scope) for each in self.composed.slots] if self.composed else []

    @property
    def scope(self) -> str:
        """The prefix that a run puts on the keys of an included procedure's slots."""
        return "".join(f"step{each.position + 1}_" for each in self.includers)

    @property
    def has_input(self) -> bool:
        """Whether the step enters text or acts on a record. Either may be an input or a constant."""
        if enters := self.bound.enters:
            return enters.kind in ("text", "secret", "file")
        if self.bound.operands or (self.action == "check" and self.kind == self.Kind.ACTION):
            return True
        is_listed = self.bound.record is not None or self.possible_record is not None
        return is_listed or (self.action in ("input", "select") and bool(self.value))

    @property
    def possible_record(self) -> Record | None:
        """The record whose row or list item the step's control is in, if an editor says that it varies."""
        control, slot = (
            self.parsed_target.control if self.parsed_target else Element(),
            Slot(key="", label=""),
        )
        if self.kind != self.Kind.ACTION or self.action in ("input", "paste", "select", "upload"):
            return None
        if control.row:
            return Record(slot=slot, by="row")
        if control.attr("item") and control.nearby:
            return Record(slot=slot, by="nearby")
        is_an_item = control.label and "/li[" in (control.xpath or "") and control.landmark != "navigation"
        return Record(slot=slot, by="label") if is_an_item else None

    @property
    def default(self) -> str:
        """The default value of the step's input."""
        return next((each.default or "" for each in reversed(self.bound.uses)), "")

    @property
    def before(self) -> list[Condition]:
        return read_conditions(self.preconditions)

    @property
    def app(self) -> str | None:
        """The desktop app in which the step is done."""
        return required_app(self.before)

    @property
    def after(self) -> list[Condition]:
        return read_conditions(self.success_conditions)

    @property
    def event(self) -> Event:
        """The step's action as an event, without any record's data."""
        return Event.read({"type": self.action, "value": self.value or None, "target": self.parsed_target})

    @property
    def pages(self) -> list[str]:
        """The address patterns among the preconditions."""
        return [each.pattern for each in self.before if isinstance(each, UrlMatches)]

    @property
    def address(self) -> str:
        """Where to go for this step: its recorded address, without a record that the person chooses."""
        url = self.url if origin_of(self.url) else ""
        if (page := self.bound.page) and page.address_part is not None:
            url = with_part(url, page.address_part, page.slot.default)
        return without_masked_parts(url)

    @property
    def only_leads_on(self) -> bool:
        element = self.parsed_target.element if self.parsed_target else None
        is_link = self.action == "click" and element is not None and element.is_link
        is_confirmed = any(isinstance(each, TextShown) for each in self.after)
        return self.action in (*MOVES, "hover", "scroll") or (is_link and not is_confirmed)

    @property
    def only_if(self) -> Answer:
        return Answer(question=self.depends_on, answer=self.on_answer)

    @property
    def allows_conditions(self) -> bool:
        return self.kind in (self.Kind.ACTION, self.Kind.MANUAL)

    def within(self, includers: Sequence["Step"]) -> "Step":
        """Return a copy for a run that includes it, with slots scoped so that their keys cannot clash."""
        step = copy.copy(self)
        step.includers, step.unscoped = includers, self
        step.bound = self.bound.scoped(step.scope)
        for placeholder, slot in self.bound.placeholders.items():
            step.rename_placeholder(placeholder, slot.scoped(step.scope).placeholder)
        return step

    def works_like(self, other: "Step") -> bool:
        """Whether a run would fare the same in both, however they are worded."""
        fields = ("target", "preconditions", "success_conditions", "binding", "included_id", "on_answer")
        return all(getattr(self, name) == getattr(other, name) for name in (*fields, "composition", "logic"))

    def says_the_same_as(self, other: "Step") -> bool:
        """Whether both have the same value and placeholders, so that one instruction suits both."""
        return (self.value, self.bound.placeholders) == (other.value, other.bound.placeholders)

    def shares_page_with(self, other: "Step") -> bool:
        """Whether both are on one page. The other's learnt patterns know which parts name a record."""
        return self.site_id == other.site_id and any(
            url_matches(pattern, self.url) for pattern in [url_pattern(other.url), *other.pages]
        )


WRITTEN_KINDS = [each for each in Step.Kind.choices if each[0] not in (Step.Kind.ACTION, *LOGIC_KINDS)]
