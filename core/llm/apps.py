from django.apps import AppConfig


class LlmConfig(AppConfig):
    name = "core.llm"
    verbose_name = "Language model"
