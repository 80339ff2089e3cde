from django.apps import AppConfig


class OutboundConfig(AppConfig):
    name = "core.outbound"

    def ready(self) -> None:
        from core.outbound import tasks  # noqa: F401
