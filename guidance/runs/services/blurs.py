from collections.abc import Sequence
from uuid import UUID

from core.protocol.autopilot import BlurredPart
from core.screen.urls import origin_matches
from guidance.runs.models import Blur

MAX_BLURS = 200


def blurred_parts(team_id: UUID, origins: Sequence[str]) -> list[BlurredPart]:
    """Return the latest blurs on any of these origins, since a site's origins all show the same pages."""
    blurs = Blur.objects.filter(team=team_id)
    rows = [each for each in blurs if any(origin_matches(origin, each.origin) for origin in origins)]
    return [BlurredPart(selector=each.selector, page=each.page) for each in rows[-MAX_BLURS:]]
