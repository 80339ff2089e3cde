from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class CallsConfig(AppConfig):
    name = "automation.calls"
    # Translators: Runs that a schedule or a program starts
    verbose_name = _("Calls")
