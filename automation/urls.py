from django.urls import path

from automation import views

app_name = "automation"
urlpatterns = [
    path("settings/automation/", views.automation, name="automation"),
    path("settings/automation/switch/", views.switch, name="automation-switch"),
    path("sites/<uuid:pk>/automation/", views.allow, name="automation-allow"),
]
