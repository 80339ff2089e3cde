"""The agent's tasks, with no browser."""

import uuid

from automation.agent.engine.state import State, Step
from automation.agent.models import Task
from automation.agent.services import messages
from core.protocol.autopilot import Act
from core.protocol.messages import StartTask, read_message
from core.protocol.tasks import Conclusion
from guidance.engine.observations import Tick
from guidance.runs.client import Client
from tests.support.builders import APP, NEW, tickets
from tests.support.teams import work

CLIENT = Client(["act"], "browser")


def a_task(member, site, words):
    """One that is done. `words` go wherever a person, a page or a model can write."""
    screen = tickets()
    act = Act(action="click", control=NEW)
    step = Step(number=1, tool="click", words=words, thought=words, effect=words, act=act)
    state = State(
        status="completed", plan=[words], recent=[step], conclusion=Conclusion(words=words, doubt=words)
    )
    task = Task.objects.create(
        team=member.team,
        user=member.user,
        request_id=uuid.uuid4().hex,
        site=site,
        goal=words,
        status=state.status,
        snapshot=state.as_json(),
    )
    facts = {"data": step.as_json(), "screen_data": screen.as_json(), "is_a_deed": True, "is_a_write": False}
    task.steps.create(team=member.team, number=1, **facts)
    return task


class Conversation:
    """A task, fed through the service that the socket calls. The model answers as soon as it is asked."""

    def __init__(self, person, goal="Do the task", client=CLIENT):
        self.member, self.client = person.member, client
        start = StartTask(type="task.start", id=uuid.uuid4().hex, goal=goal, url=APP)
        self.view = messages.start(self.member, start, client)

    @property
    def row(self):
        return Task.objects.get(pk=self.view.execution)

    @property
    def steps(self):
        return [(each.step.words, each.step.outcome) for each in self.row.steps.all()]

    def says(self, kind, *, thinks=True, **fields):
        message = {"type": kind, "id": uuid.uuid4().hex, "execution": self.view.execution, **fields}
        return self.hears(read_message(message), thinks=thinks)

    def hears(self, news=None, *, thinks=True):
        messages.receive(self.member, self.view.execution, news, self.client)
        if thinks:
            work()
        self.view = messages.receive(self.member, self.view.execution, None, self.client)
        return self.view.pilot

    def sees(self, screen, **options):
        return self.says("run.screen", screen=screen.as_json(), **options)

    def presses(self, button, **fields):
        return self.says("run.press", button=button, **fields)

    def approves(self):
        return self.presses("approve", approval=self.view.pilot.approval.id)

    def reports(self, outcome, then=None):
        pilot = self.says("run.result", act=self.view.pilot.act.id, outcome=outcome)
        return self.sees(then) if then else pilot

    def waits(self):
        return self.hears(Tick(step=self.view.step.number - 1))
