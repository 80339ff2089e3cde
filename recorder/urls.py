from django.urls import path

from recorder.services import corrections
from recorder.views import files, recordings, videos, workflows

app_name = "recorder"
urlpatterns = [
    path("recordings/", recordings.recording_list, name="recordings"),
    path("recordings/<uuid:pk>/", recordings.recording_detail, name="recording"),
    path("recordings/<uuid:pk>/finalize/", recordings.recording_finalize, name="finalize"),
    path("recordings/<uuid:pk>/share/", recordings.recording_share, name="share"),
    path("recordings/<uuid:pk>/delete/", recordings.recording_delete, name="delete"),
    path("recordings/<uuid:pk>/export/", files.recording_export, name="export"),
    path("recordings/<uuid:pk>/timeline/", workflows.timeline, name="timeline"),
    path("recordings/<uuid:pk>/video/", videos.player, name="video"),
    path("recordings/<uuid:pk>/video/delete/", videos.video_delete, name="video-delete"),
    path("clips/<uuid:pk>/", videos.clip_file, name="clip"),
    path("imports/", files.import_start, name="import-start"),
    path("imports/<uuid:pk>/", files.import_detail, name="import"),
    path("events/<uuid:pk>/", recordings.event_inspect, name="inspect"),
    path("events/<uuid:pk>/screenshot/", recordings.event_screenshot, name="screenshot"),
    path("events/<uuid:pk>/split/", workflows.recut, {"correct": corrections.split}, name="split"),
    path("events/<uuid:pk>/join/", workflows.recut, {"correct": corrections.join}, name="join"),
    path("events/<uuid:pk>/adopt/", workflows.recut, {"correct": corrections.adopt}, name="adopt"),
    path("screenshots/<uuid:pk>/", recordings.screenshot_file, name="screenshot-file"),
    path("discover/", workflows.discover, name="workflows"),
    path("discover/export/<slug:format>/", files.task_log, name="task-log"),
    path("corrections/<uuid:pk>/undo/", workflows.undo, name="undo"),
    path("workflows/<uuid:pk>/export/<slug:format>/", files.task_log, name="workflow-log"),
    path("workflows/<uuid:pk>/", workflows.workflow_detail, name="workflow"),
    path("workflows/<uuid:pk>/map/", workflows.workflow_map, name="workflow-map"),
    path("workflows/<uuid:pk>/rename/", workflows.workflow_rename, name="workflow-rename"),
    path("workflows/<uuid:pk>/merge/", workflows.workflow_merge, name="workflow-merge"),
    path("workflows/<uuid:pk>/unmerge/", workflows.workflow_unmerge, name="workflow-unmerge"),
    path("workflows/<uuid:pk>/separate/", workflows.workflow_separate, name="workflow-separate"),
]
