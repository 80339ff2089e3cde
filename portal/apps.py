from django.contrib.admin import apps as admin_apps


class TeamAdminConfig(admin_apps.SimpleAdminConfig):
    """Leaves loading the apps' admin pages to the table of routes, which most commands never need."""

    default = False
    default_site = "teams.admin_site.TeamAdminSite"
