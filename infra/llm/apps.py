from django.apps import AppConfig


class LlmConfig(AppConfig):
    name = "infra.llm"
    verbose_name = "Language model"
