"""Detects a failure of the database or Redis, and turns it into an error that asks the client to retry."""

import logging

from django.db import Error, InterfaceError, OperationalError, connection
from redis import exceptions as redis

from core.errors import Outage
from core.messages import say

logger = logging.getLogger(__name__)

CAUSES = (InterfaceError, OperationalError, redis.ConnectionError, redis.TimeoutError)
# Shorter than the timeout of a load balancer or scraper. The pool's own timeout is longer.
PROBE_SECONDS = 2


def is_database_reachable() -> bool:
    try:
        with connection.wrap_database_errors:
            if pool := getattr(connection, "pool", None):
                pool.open()
                with pool.connection(timeout=PROBE_SECONDS) as pooled:
                    pooled.execute("SELECT 1")
            else:
                connection.ensure_connection()
    except Error:
        return False
    return True


def report_outage(error: BaseException) -> Outage:
    """Log the error, and return an `Outage`. It logs no traceback, since every request fails alike."""
    logger.error("%s: %s", type(error).__name__, " ".join(str(error).split()))
    return Outage(say("The server cannot reach its data just now. Try again in a moment."))
