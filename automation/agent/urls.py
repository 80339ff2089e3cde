from django.urls import path

from automation.agent import views

app_name = "agent"
urlpatterns = [
    path("tasks/", views.task_list, name="tasks"),
    path("tasks/<uuid:pk>/", views.task_detail, name="task"),
    path("tasks/<uuid:pk>/stop/", views.task_stop, name="task-stop"),
    path("tasks/<uuid:pk>/save/", views.task_save, name="task-save"),
    path("settings/automation/budget/", views.budget_save, name="budget"),
]
