from django.urls import path

from automation.schedules import views

app_name = "schedules"
urlpatterns = [
    path("checks/", views.check_list, name="checks"),
    path("schedules/new/", views.schedule_edit, name="check-schedule-new"),
    path("schedules/<uuid:pk>/", views.schedule_detail, name="check-schedule"),
    path("schedules/<uuid:pk>/edit/", views.schedule_edit, name="check-schedule-edit"),
    path("schedules/<uuid:pk>/check/", views.schedule_check, name="check-now"),
    path("schedules/<uuid:pk>/delete/", views.schedule_delete, name="check-schedule-delete"),
]
