from django.apps import AppConfig
from django.contrib.admin import apps as admin_apps


class PortalConfig(AppConfig):
    name = "portal"
    default = True


class TeamAdminConfig(admin_apps.AdminConfig):
    default = False
    default_site = "teams.admin_site.TeamAdminSite"
