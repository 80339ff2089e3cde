from django.urls import path

from automation.checks import views

app_name = "checks"
urlpatterns = [
    path("checks/<uuid:pk>/", views.check_detail, name="check"),
    path("checks/<uuid:pk>/junit/", views.check_junit, name="check-junit"),
    path("checks/<uuid:pk>/stop/", views.check_stop, name="check-stop"),
]
