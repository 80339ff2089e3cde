from uuid import UUID

from celery import shared_task
from django.db import connections

from core.jobs import services


@shared_task(name=services.RUN_TASK)
def run_job(job_id: str) -> None:
    try:
        services.run(UUID(job_id))
    finally:
        connections.close_all()
