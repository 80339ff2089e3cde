"""An editor's say in whether a step writes, and in what the app is expected to answer."""

import uuid

from core.errors import Conflict
from procedures.models import Procedure, Step
from procedures.services.editing import changing_step
from teams.models import Membership


def forget_requests(member: Membership, procedure: Procedure, key: uuid.UUID) -> Step:
    """Drop a step's recorded requests, so that its next verified run learns them. Its dialog stays."""
    with changing_step(member, procedure, key, "forgetting the app’s answers") as step:
        if not step.recorded.is_observed:
            raise Conflict("This step has no recorded requests to forget.")
        step.effects = step.recorded.replace(requests=None, optional=[]).as_json()
    return step
