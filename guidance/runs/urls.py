from django.urls import path

from guidance.runs import views

app_name = "runs"
urlpatterns = [
    path("runs/", views.run_list, name="runs"),
    path("runs/<uuid:pk>/", views.run_detail, name="run"),
    path("runs/<uuid:pk>/stop/", views.run_stop, name="stop"),
    path("runs/<uuid:pk>/tables/<str:key>/<slug:format>/", views.run_table, name="table"),
    path("runs/<uuid:pk>/files/<uuid:file>/", views.run_file, name="file"),
    path("procedures/<uuid:pk>/runs/", views.procedure_usage, name="run-usage"),
]
