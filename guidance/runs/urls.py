from django.urls import path

from guidance.runs import views

app_name = "runs"
urlpatterns = [
    path("runs/", views.run_list, name="runs"),
    path("runs/<uuid:pk>/", views.run_detail, name="run"),
    path("runs/<uuid:pk>/stop/", views.run_stop, name="stop"),
    path("procedures/<uuid:pk>/runs/", views.procedure_usage, name="run-usage"),
]
