from django.urls import include, path

from procedures import file_views, views

app_name = "procedures"

one_procedure = [
    path("", views.procedure_detail, name="procedure"),
    path("versions/<int:number>/", views.procedure_detail, name="version"),
    path("export/<slug:format>/", file_views.procedure_export, name="export"),
    path("versions/<int:number>/export/<slug:format>/", file_views.procedure_export, name="export"),
    path("edit/", views.procedure_edit, name="edit"),
    path("details/", views.details_save, name="details"),
    path("publish/", views.procedure_publish, name="publish"),
    path("relearn/", views.procedure_relearn, name="relearn"),
    path("discard/", views.draft_discard, name="discard"),
    path("delete/", views.procedure_delete, name="delete"),
    path("steps/new/", views.step_add, name="step-add"),
    path("steps/<uuid:key>/new/", views.step_add, name="step-add"),
    path("steps/<uuid:key>/", views.step_save, name="step"),
    path("steps/<uuid:key>/constant/", views.step_constant, name="step-constant"),
    path("steps/<uuid:key>/delete/", views.step_delete, name="step-delete"),
    path("steps/<uuid:key>/checks/", views.check_add, name="check-add"),
    path("steps/<uuid:key>/checks/remove/", views.check_remove, name="check-remove"),
]
urlpatterns = [
    path("", views.procedure_list, name="library"),
    path("procedures/import/", file_views.procedure_import, name="import"),
    path("procedures/<uuid:pk>/", include(one_procedure)),
    path("workflows/<uuid:pk>/procedure/", views.procedure_create, name="create"),
    path("steps/<uuid:pk>/", views.step_inspect, name="inspect"),
    path("steps/<uuid:pk>/screenshot/", views.step_screenshot, name="screenshot"),
]
