from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class RunsConfig(AppConfig):
    name = "guidance.runs"
    label = "guidance"  # Released migrations and tables have this label.
    verbose_name = _("Runs")
