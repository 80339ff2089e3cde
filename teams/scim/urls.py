from django.urls import path

from teams.scim import views

app_name = "scim"
urlpatterns = [
    path("scim/v2/", views.endpoint, name="root"),
    path("scim/v2/<path:path>", views.endpoint, name="resource"),
    path("settings/provisioning/", views.provisioning, name="provisioning"),
]
