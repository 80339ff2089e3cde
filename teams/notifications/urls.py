from django.urls import path

from teams.notifications import views

app_name = "notifications"
urlpatterns = [
    path("settings/webhooks/", views.webhook_list, name="webhooks"),
    path("settings/webhooks/<uuid:pk>/", views.webhook_detail, name="webhook"),
    path("settings/webhooks/<uuid:pk>/test/", views.webhook_test, name="test"),
    path("settings/webhooks/<uuid:pk>/remove/", views.webhook_remove, name="remove"),
    path("settings/deliveries/<uuid:pk>/", views.delivery_detail, name="delivery"),
    path("settings/deliveries/<uuid:pk>/repeat/", views.delivery_repeat, name="repeat"),
]
