from django.urls import path

from recorder import views

app_name = "recorder"
urlpatterns = [
    path("recordings/", views.recording_list, name="recordings"),
    path("recordings/<uuid:pk>/", views.recording_detail, name="recording"),
    path("recordings/<uuid:pk>/finalize/", views.recording_finalize, name="finalize"),
    path("recordings/<uuid:pk>/delete/", views.recording_delete, name="delete"),
    path("events/<uuid:pk>/", views.event_inspect, name="inspect"),
    path("screenshots/<uuid:pk>/", views.screenshot_file, name="screenshot-file"),
    path("events/<uuid:pk>/screenshot/", views.event_screenshot, name="screenshot"),
]
