import uuid
from functools import cached_property
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.db.models import Max, Q
from django.db.models.expressions import RawSQL
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import get_language, gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from composer.text.documents import TextDocument
from core.documents import fingerprint_of
from core.screen.bindings import Slot, inputs_by_step
from infra.languages import MessageField, words
from infra.models import TeamOwned
from procedures import rich_text
from procedures.models.fields import MessageJSONField
from procedures.models.folders import Tag, hidden_folders, locked_folders, readable_by
from procedures.models.steps import Step
from recorder.models import RefinedWorkflow
from teams.models import Membership, Site, TeamQuerySet, Trashable, TrashableQuerySet

# The version of the JSON in a version's steps. Raising it takes a data migration.
FORMAT = 1


# The procedures in these folders, and those that include one of them, at any depth.
_WITH_INCLUDERS = """
    WITH RECURSIVE found (id) AS (
        SELECT id FROM procedures_procedure WHERE folder_id IN ({folders})
        UNION SELECT includer.id FROM found
        JOIN procedures_step step ON step.included_id = found.id
        JOIN procedures_version version ON version.id = step.version_id
        JOIN procedures_procedure includer ON includer.id = version.procedure_id {condition}
    ) SELECT id FROM found
"""


def unrunnable_by(member: Membership, *, ever: bool = False) -> RawSQL | list[uuid.UUID]:
    """Return a subquery of the procedures of which a run would show the member a limited folder's steps.

    With `ever`, earlier versions and drafts count too, as for runs that have been done.
    """
    if member.is_owner:
        return []
    folders, condition = hidden_folders(member), "" if ever else "AND includer.published_id = version.id"
    return RawSQL(_WITH_INCLUDERS.format(folders=folders.sql, condition=condition), folders.params)


class ProcedureQuerySet(TrashableQuerySet["Procedure"]):
    def visible_to(self, member: Membership) -> Self:
        rows = super().visible_to(member).filter(readable_by(member, "folder"))
        return rows if member.can_edit else rows.exclude(published=None)

    def in_trash_of(self, member: Membership) -> Self:
        """Return the trash, without the procedures that an unfinished import keeps hidden there."""
        return super().in_trash_of(member).filter(readable_by(member, "folder"), staged_in=None)

    def hidden_from(self, member: Membership) -> Self:
        """Return those in folders that the member may not read."""
        return self.none() if member.is_owner else self.filter(folder__in=hidden_folders(member))

    def locked_for(self, member: Membership) -> Self:
        """Return those in folders that the member may not edit, whatever their role."""
        closed = Q(folder__in=hidden_folders(member)) | Q(folder__in=locked_folders(member))
        return self.none() if member.is_owner else self.filter(closed)

    def runnable_by(self, member: Membership) -> Self:
        return self.selectable_by(member).exclude(pk__in=unrunnable_by(member))

    def in_use(self) -> Self:
        return self.filter(published__isnull=False, archived_at=None, deleted_at=None)

    def selectable_by(self, member: Membership) -> Self:
        return self.visible_to(member).in_use().select_related("published").order_by("published__title")


class Procedure(Trashable):
    site = models.ForeignKey(
        Site, models.RESTRICT, null=True, blank=True, related_name="procedures", verbose_name=_("site")
    )
    source = models.ForeignKey(
        RefinedWorkflow,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="procedures",
        verbose_name=_("source"),
    )
    source_revision = models.PositiveIntegerField(
        default=0, editable=False, help_text="The workflow's, when it was learnt from."
    )
    learnt = models.JSONField(
        default=dict,
        editable=False,
        help_text="By each step's key, digests of what recordings have given it.",
    )
    staged_in = models.ForeignKey(
        "GuideImport",
        models.SET_NULL,
        null=True,
        editable=False,
        related_name="staged",
        help_text="One that is under way.",
    )
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", verbose_name=_("owner")
    )
    folder = models.ForeignKey(
        "Folder", models.SET_NULL, null=True, blank=True, related_name="procedures", verbose_name=_("folder")
    )
    tags: "models.ManyToManyField[Tag, Any]" = models.ManyToManyField(
        "Tag", blank=True, related_name="procedures", verbose_name=_("tags")
    )
    favoured_by = models.ManyToManyField(Membership, editable=False, related_name="favourites")
    updated_at = models.DateTimeField(
        default=timezone.now,
        editable=False,
        help_text="When it was last published.",
        verbose_name=_("updated at"),
    )
    archived_at = models.DateTimeField(null=True, blank=True, verbose_name=_("archived at"))
    published = models.OneToOneField(
        "Version",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=pgettext_lazy("the published version", "published"),
    )
    draft = models.OneToOneField(
        "Version",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=pgettext_lazy("noun", "draft"),
    )
    changed_in = models.PositiveIntegerField(
        default=0, editable=False, help_text="The last version with a change that earlier runs did not try."
    )
    is_redacted = models.BooleanField(
        default=False, editable=False, help_text="Something was erased from it, which a run may see again."
    )
    import_notes = MessageJSONField(
        default=list, editable=False, help_text="What its import could not carry over."
    )
    pages = models.JSONField(
        default=list, editable=False, help_text="Where the published version is done. Derived from its steps."
    )

    language = models.CharField(
        max_length=10, default=get_language, editable=False, help_text="In which its editors write it."
    )
    titles = models.JSONField(
        default=dict, editable=False, help_text="By language. Derived from its translations."
    )

    objects = ProcedureQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]
        indexes = [models.Index(fields=["team", "-updated_at"])]
        verbose_name = _("procedure")
        verbose_name_plural = _("procedures")

    def __str__(self) -> str:
        return self.current.title

    def get_absolute_url(self) -> str:
        return reverse("procedures:procedure", args=[self.pk])

    @property
    def local_title(self) -> str:
        return str(self.titles.get(get_language()) or self)

    @property
    def current(self) -> "Version":
        """The published version, or the draft if nothing is published yet."""
        version = self.published or self.draft
        assert version is not None
        return version

    @property
    def latest(self) -> "Version":
        """The draft, or the published version if there is no draft."""
        return self.draft or self.current

    @property
    def is_in_use(self) -> bool:
        """Whether it is published, and neither archived nor deleted, so that it is offered and can run."""
        return self.published_id is not None and not (self.archived_at or self.deleted_at)

    @property
    def can_learn_more(self) -> bool:
        return bool(self.source and self.source.count and self.source.revision != self.source_revision)

    def next_number(self) -> int:
        return (self.versions.aggregate(last=Max("number"))["last"] or 0) + 1

    def published_step(self, key: uuid.UUID) -> Step | None:
        if not self.published_id:
            return None
        return Version(pk=self.published_id).steps.select_related("version").filter(key=key).first()


class VersionQuerySet(TeamQuerySet["Version"]):
    def visible_to(self, member: Membership) -> Self:
        rows = super().visible_to(member).filter(readable_by(member), procedure__deleted_at=None)
        return rows if member.can_edit else rows.exclude(number=None)


class Version(TeamOwned):
    """One state of a procedure. It is a draft until it gets a number, and immutable from then on."""

    procedure = models.ForeignKey(
        Procedure, models.CASCADE, related_name="versions", verbose_name=_("procedure")
    )
    number = models.PositiveIntegerField(null=True, blank=True, verbose_name=_("number"))
    is_trial = models.BooleanField(
        default=False, editable=False, help_text="A copy of a draft, which stays as it is for a run."
    )
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    title = models.CharField(max_length=200, verbose_name=_("title"))
    description = MessageField(blank=True, verbose_name=_("description"))
    rich_description = models.JSONField(
        null=True,
        blank=True,
        editable=False,
        help_text="The description as a document, if it has formatting.",
    )
    phrases = models.TextField(
        blank=True,
        help_text=_("Other words in which people ask for it, one a line."),
        verbose_name=_("phrases"),
    )
    published_at = models.DateTimeField(null=True, blank=True, verbose_name=_("published at"))
    published_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("published by"),
    )

    authors = models.ManyToManyField(
        settings.AUTH_USER_MODEL,
        editable=False,
        related_name="+",
        help_text="Who may not approve this draft.",
    )

    objects = VersionQuerySet.as_manager()
    shown_steps: list[Step] | None = None
    """For a reader's copy, the copies of its steps."""
    is_translation_outdated = False
    """For a reader's copy, whether some of its wording has changed since it was translated."""

    class Meta:
        ordering = ["-created_at"]
        constraints = [
            models.UniqueConstraint(fields=["procedure", "number"], name="one_version_a_number"),
            models.UniqueConstraint(
                fields=["procedure"], condition=Q(number=None, is_trial=False), name="one_draft"
            ),
        ]
        verbose_name = _("version")
        verbose_name_plural = _("versions")

    def __str__(self) -> str:
        if self.is_draft:
            return gettext("{title} (draft)").format(title=self.title)
        return gettext("{title} (version {number})").format(title=self.title, number=self.number)

    @property
    def is_draft(self) -> bool:
        return self.number is None

    @property
    def document(self) -> TextDocument:
        return rich_text.from_stored(words(self.description), self.rich_description)

    @property
    def details(self) -> dict[str, Any]:
        # An approval is stored as a fingerprint, so the field that was added later counts only with a value.
        added = {"rich_description": self.rich_description} if self.rich_description else {}
        return {"title": self.title, "description": self.description, "phrases": self.phrases, **added}

    @property
    def details_fingerprint(self) -> str:
        return fingerprint_of(self.details)

    @property
    def fingerprint(self) -> str:
        """A hash that is equal for two versions with the same details and steps."""
        return fingerprint_of([self.details, *(step.fingerprint for step in self.steps.all())])

    @property
    def inputs(self) -> list[tuple[Slot, Step]]:
        """Each input, with the step that first needs it."""
        steps = self.shown_steps or list(self.steps.all())
        found = inputs_by_step(step.bound for step in steps)
        return [(slot, steps[index]) for index, slots in found.items() for slot in slots]

    @cached_property
    def start(self) -> Step | None:
        """The first step that is done in a web app."""
        return self.steps.exclude(site=None).exclude(url="").select_related("site").first()

    @cached_property
    def result(self) -> Step | None:
        """The picture of the result, as a step, while the action that led to it is still the last."""
        last = self.steps.filter(kind=Step.Kind.ACTION).select_related("result_screenshot").last()
        return last and last.result

    def works_like(self, other: "Version") -> bool:
        ours, theirs = list(self.steps.all()), list(other.steps.all())
        return len(ours) == len(theirs) and all(a.works_like(b) for a, b in zip(ours, theirs, strict=True))
