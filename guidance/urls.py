from django.urls import path

from guidance import views

app_name = "guidance"
urlpatterns = [
    path("runs/", views.run_list, name="runs"),
    path("runs/<uuid:pk>/", views.run_detail, name="run"),
    path("runs/<uuid:pk>/stop/", views.run_stop, name="stop"),
]
