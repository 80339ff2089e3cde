from django.urls import path

from automation.calls import views

app_name = "calls"
urlpatterns = [
    path("procedures/<uuid:pk>/automate/", views.automate, name="automate"),
    path("procedures/<uuid:pk>/tool/", views.tool_save, name="tool"),
    path("procedures/<uuid:pk>/schedule/", views.schedule_new, name="schedule-new"),
    path("batches/<uuid:pk>/schedule/", views.schedule_new, {"of_batch": True}, "schedule-batch"),
    path("runs/<uuid:pk>/approve/", views.approve, name="approve"),
    path("run-schedules/", views.schedule_list, name="schedules"),
    path("run-schedules/<uuid:pk>/", views.schedule_edit, name="schedule"),
    path("run-schedules/<uuid:pk>/run/", views.schedule_run, name="schedule-run"),
    path("run-schedules/<uuid:pk>/delete/", views.schedule_delete, name="schedule-delete"),
]
