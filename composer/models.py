from functools import cached_property

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from composer.text.outputs import Output, read_outputs
from core.documents import fingerprint_of
from teams.models import Trashable, TrashableQuerySet

# The format version of `Template.outputs`. Each document in it has a version of its own.
FORMAT = 1


class Template(Trashable):
    """A set of texts with placeholders. A step that starts from a template keeps its own copy."""

    name = models.CharField(max_length=200, verbose_name=_("name"))
    description = models.TextField(blank=True, max_length=2000, verbose_name=_("description"))
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    outputs = models.JSONField(
        help_text=_("Each has a label, a key and a document."), verbose_name=_("outputs")
    )
    offers_data_of = models.UUIDField(null=True, editable=False, help_text="The id of a procedure.")
    updated_at = models.DateTimeField(auto_now=True, verbose_name=_("updated at"))
    updated_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        related_name="+",
        editable=False,
        verbose_name=_("updated by"),
    )

    objects = TrashableQuerySet.as_manager()

    class Meta:
        ordering = ["name", "created_at"]
        verbose_name = _("template")
        verbose_name_plural = _("templates")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("composer:template", args=[self.pk])

    @cached_property
    def texts(self) -> list[Output]:
        return read_outputs(self.outputs)

    @property
    def fingerprint(self) -> str:
        return fingerprint_of([self.name, self.description, self.outputs])
