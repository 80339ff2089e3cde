import pytest

from guidance.runs.services import permissions
from teams.services.sites import get_or_create_site
from tests.support.builders import APP
from tests.support.script import in_turn
from tests.support.tasks import Conversation


@pytest.fixture
def site(owner):
    site = get_or_create_site(owner.member.team, APP)
    permissions.allow(owner.member, site, {"agent": "member"})
    return site


@pytest.fixture
def begin(owner, site, model):
    """Start a task on a screen, with a model that makes the given calls."""

    def begin(screen, *calls, goal="Do the task"):
        model.behave = in_turn(*calls)
        task = Conversation(owner, goal)
        task.sees(screen)
        return task

    return begin
