import time
from typing import Any
from uuid import UUID

from django.conf import settings
from django.core.cache import caches
from redis import RedisError
from rest_framework.throttling import BaseThrottle

MINUTE = 60


class TokenThrottle(BaseThrottle):
    """A limit for each token and minute. DRF's own keeps a list, which concurrent requests overwrite."""

    def allow_request(self, request: Any, view: Any) -> bool:
        return request.auth is None or is_within_rate(request.token.pk)

    def wait(self) -> float:
        return MINUTE - time.time() % MINUTE


def is_within_rate(token_id: UUID) -> bool:
    """Count a token's request, and return whether it is allowed."""
    counts, key = caches["throttle"], f"{token_id}:{int(time.time() // MINUTE)}"
    try:
        counts.add(key, 0, 2 * MINUTE)
        return bool(counts.incr(key) <= settings.API_REQUESTS_A_MINUTE)
    except (RedisError, ValueError):
        return True  # The API works without Redis, and when Redis has just been emptied.
