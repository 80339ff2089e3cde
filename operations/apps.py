from django.apps import AppConfig
from django.core import checks

from infra.commands import CONFIGURATION
from operations.system_checks import check_settings


class OperationsConfig(AppConfig):
    name = "operations"

    def ready(self) -> None:
        checks.register(check_settings, CONFIGURATION)
