from django.urls import path

from guidance import help_views, redaction_views, repair_views, views

app_name = "guidance"
urlpatterns = [
    path("runs/", views.run_list, name="runs"),
    path("runs/<uuid:pk>/", views.run_detail, name="run"),
    path("runs/<uuid:pk>/stop/", views.run_stop, name="stop"),
    path("procedures/<uuid:pk>/runs/", views.procedure_usage, name="run-usage"),
    path("repairs/", repair_views.repair_list, name="repairs"),
    path("repairs/dismissed/", repair_views.dismissed_list, name="repairs-dismissed"),
    path("repairs/policy/", repair_views.policy_save, name="repair-policy"),
    path("repairs/<uuid:pk>/", repair_views.repair_detail, name="repair"),
    path("repairs/<uuid:pk>/accept/", repair_views.repair_accept, name="repair-accept"),
    path("repairs/<uuid:pk>/dismiss/", repair_views.repair_dismiss, name="repair-dismiss"),
    path("repairs/<uuid:pk>/reopen/", repair_views.repair_reopen, name="repair-reopen"),
    path("procedures/<uuid:pk>/accept-repairs/", repair_views.repairs_accept, name="repairs-accept"),
    path("pins/", help_views.pin_list, name="pins"),
    path("pins/<uuid:pk>/", help_views.pin_edit, name="pin"),
    path("pins/<uuid:pk>/delete/", help_views.pin_delete, name="pin-delete"),
    path("requests/", help_views.request_list, name="requests"),
    path("requests/<uuid:pk>/close/", help_views.request_close, name="request-close"),
    path("screenshots/<uuid:pk>/redact/", redaction_views.redact_page, name="redact"),
    path("screenshots/<uuid:pk>/words/", redaction_views.words_in_region, name="redact-words"),
]
