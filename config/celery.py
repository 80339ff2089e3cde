from celery import Celery

app = Celery("stepmark")
app.config_from_object("django.conf:settings", namespace="CELERY")
# Celery's current app is a thread-local, and jobs are queued from many threads.
app.set_default()
