from django.apps import AppConfig


class ScimConfig(AppConfig):
    name = "teams.scim"
