from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class AssistConfig(AppConfig):
    name = "guidance.assist"
    # Translators: Help for people: pins, and requests for procedures
    verbose_name = _("Assist")
