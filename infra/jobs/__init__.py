"""Background work. A job is a row with a lease; a Celery message only wakes a worker."""
