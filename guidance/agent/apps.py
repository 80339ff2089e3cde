from django.apps import AppConfig


class AgentConfig(AppConfig):
    name = "guidance.agent"
