"""What a client is told while PostgreSQL or Redis is away, so that it tries again."""

import logging

from django.db import InterfaceError, OperationalError
from redis import exceptions as redis

from core.errors import Outage

logger = logging.getLogger(__name__)

CAUSES = (InterfaceError, OperationalError, redis.ConnectionError, redis.TimeoutError)


def outage_for(error: BaseException) -> Outage:
    """One line in the log, since every request meets the same."""
    logger.error("%s: %s", type(error).__name__, " ".join(str(error).split()))
    return Outage("The server cannot reach its data just now. Try again in a moment.")
