import logging

from celery import shared_task
from django.db import InterfaceError, OperationalError, close_old_connections, connections

from infra.jobs import services, worker

logger = logging.getLogger(__name__)


@shared_task(name=services.WORK_TASK)
def work(queue: str) -> None:
    try:
        while not worker.is_stopping() and services.run_next(queue):
            close_old_connections()
    except (InterfaceError, OperationalError) as error:
        logger.warning("Jobs wait for the database: %s", error)
    finally:
        connections.close_all()
