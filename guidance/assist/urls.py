from django.urls import path

from guidance.assist import views

app_name = "assist"
urlpatterns = [
    path("pins/", views.pin_list, name="pins"),
    path("pins/<uuid:pk>/", views.pin_edit, name="pin"),
    path("pins/<uuid:pk>/delete/", views.pin_delete, name="pin-delete"),
    path("requests/", views.request_list, name="requests"),
    path("requests/<uuid:pk>/close/", views.request_close, name="request-close"),
]
