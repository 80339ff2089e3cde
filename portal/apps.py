from django.contrib.admin import apps as admin_apps


class TeamAdminConfig(admin_apps.AdminConfig):
    default = False
    default_site = "teams.admin_site.TeamAdminSite"
