from django.apps import AppConfig


class NotificationsConfig(AppConfig):
    name = "teams.notifications"
    label = "outbound"  # Released migrations and tables have this label.
