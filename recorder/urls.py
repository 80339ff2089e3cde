from django.urls import path

from recorder import discover_views, file_views, views
from recorder.services import corrections

app_name = "recorder"
urlpatterns = [
    path("recordings/", views.recording_list, name="recordings"),
    path("recordings/<uuid:pk>/", views.recording_detail, name="recording"),
    path("recordings/<uuid:pk>/finalize/", views.recording_finalize, name="finalize"),
    path("recordings/<uuid:pk>/share/", views.recording_share, name="share"),
    path("recordings/<uuid:pk>/delete/", views.recording_delete, name="delete"),
    path("recordings/<uuid:pk>/export/", file_views.recording_export, name="export"),
    path("recordings/<uuid:pk>/timeline/", discover_views.timeline, name="timeline"),
    path("imports/", file_views.import_start, name="import-start"),
    path("imports/<uuid:pk>/", file_views.import_detail, name="import"),
    path("events/<uuid:pk>/", views.event_inspect, name="inspect"),
    path("events/<uuid:pk>/screenshot/", views.event_screenshot, name="screenshot"),
    path("events/<uuid:pk>/split/", discover_views.recut, {"correct": corrections.split}, name="split"),
    path("events/<uuid:pk>/join/", discover_views.recut, {"correct": corrections.join}, name="join"),
    path("events/<uuid:pk>/adopt/", discover_views.recut, {"correct": corrections.adopt}, name="adopt"),
    path("screenshots/<uuid:pk>/", views.screenshot_file, name="screenshot-file"),
    path("discover/", discover_views.discover, name="workflows"),
    path("workflows/<uuid:pk>/", discover_views.workflow_detail, name="workflow"),
    path("workflows/<uuid:pk>/map/", discover_views.workflow_map, name="workflow-map"),
    path("workflows/<uuid:pk>/rename/", discover_views.workflow_rename, name="workflow-rename"),
    path("workflows/<uuid:pk>/merge/", discover_views.workflow_merge, name="workflow-merge"),
    path("workflows/<uuid:pk>/separate/", discover_views.workflow_separate, name="workflow-separate"),
]
