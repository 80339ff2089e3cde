from django.apps import AppConfig


class RunsConfig(AppConfig):
    name = "guidance.runs"
    label = "guidance"  # Released migrations and tables have this label.
    verbose_name = "Runs"
