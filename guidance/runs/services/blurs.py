from collections.abc import Sequence
from uuid import UUID

from core.protocol.autopilot import BlurredPart
from core.screen.urls import origin_matches
from guidance.runs.models import Blur

BLURS_A_RUN = 200


def blurred_parts(team_id: UUID, origins: Sequence[str]) -> list[BlurredPart]:
    """A site's origins show the same pages."""
    rows = [
        each
        for each in Blur.objects.filter(team=team_id)
        if any(origin_matches(own, each.origin) for own in origins)
    ]
    return [BlurredPart(selector=each.selector, page=each.page) for each in rows[-BLURS_A_RUN:]]
