"""A baseline for `/ingest`: a bare Django view that stores one file and one row, served by uvicorn."""

import base64
import json
import sys
import uuid

import django
import uvicorn
from django.conf import settings
from django.core.asgi import get_asgi_application
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection, models
from django.http import JsonResponse
from django.urls import path

OPTIONS = {"transaction_mode": "IMMEDIATE", "timeout": 30, "init_command": "PRAGMA journal_mode=WAL"}
DATABASE = {"ENGINE": "django.db.backends.sqlite3", "NAME": "bare.sqlite3", "OPTIONS": OPTIONS}
settings.configure(
    ROOT_URLCONF=__name__, ALLOWED_HOSTS=["*"], MEDIA_ROOT="bare", DATABASES={"default": DATABASE}
)
django.setup()


class Click(models.Model):  # noqa: DJ008
    payload = models.JSONField()
    file = models.CharField(max_length=100)

    class Meta:
        app_label = "bare"


def ingest(request):
    body = json.loads(request.body)
    content = ContentFile(base64.b64decode(body["screenshot"].partition(",")[2]))
    Click.objects.create(payload=body["payload"], file=default_storage.save(f"{uuid.uuid4()}.png", content))
    return JsonResponse({"status": "ok"})


urlpatterns = [path("ingest", ingest)]
with connection.schema_editor() as editor:
    editor.create_model(Click)
uvicorn.run(get_asgi_application(), port=int(sys.argv[1]), lifespan="off", log_level="error")
