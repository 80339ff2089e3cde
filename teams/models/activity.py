from django.db import models
from django.utils.translation import gettext, pgettext
from django.utils.translation import gettext_lazy as _

from infra.languages import MessageField, words
from infra.models import TeamOwned
from teams.models.people import OwnersQuerySet, User


class Activity(TeamOwned):
    """An entry in the team's activity log."""

    class Kind(models.TextChoices):
        PUBLISHED = "published", _("Publishing")
        SHARED = "shared", _("Sharing")
        EXPORTED = "exported", _("Exports")
        REDACTED = "redacted", _("Redactions")
        DELETED = "deleted", _("Deleting and restoring")
        ACCESS = "access", _("Access")
        EDITED = "edited", _("Changes in the admin")

    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", verbose_name=_("user"))
    kind = models.CharField(_("kind"), max_length=10, choices=Kind)
    words = MessageField(_("words"), help_text=_("A sentence, but for who did it."))
    subject = models.UUIDField(
        _("subject"), null=True, db_index=True, help_text=_("The id of what the words quote.")
    )

    objects = OwnersQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]
        verbose_name = _("activity")
        verbose_name_plural = _("activity")
        indexes = [models.Index(fields=["team", "created_at"])]

    def __str__(self) -> str:
        # Translators: An activity line. The action is a phrase such as “published version 2.”
        line = pgettext("activity", "{person} {action}")
        return line.format(person=self.user or gettext("The server"), action=words(self.words))
