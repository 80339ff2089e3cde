from django.urls import path

from guidance import redaction_views, views

app_name = "guidance"
urlpatterns = [
    path("runs/", views.run_list, name="runs"),
    path("runs/<uuid:pk>/", views.run_detail, name="run"),
    path("runs/<uuid:pk>/stop/", views.run_stop, name="stop"),
    path("screenshots/<uuid:pk>/redact/", redaction_views.redact_page, name="redact"),
    path("screenshots/<uuid:pk>/words/", redaction_views.words_in_region, name="redact-words"),
]
