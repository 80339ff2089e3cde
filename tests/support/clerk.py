"""A client that does the server's acts in the help desk of `builders`, through the services of the socket."""

import uuid

from core.protocol.messages import read_message
from guidance.engine.observations import Tick
from guidance.runs.models import Execution
from guidance.runs.services import autopilot, control_choices, executions
from guidance.runs.services.run_views import build_run_view
from tests.support.builders import form, tickets

BROWSER = "laptop"


class Clerk:
    """`created` is the app's own data."""

    def __init__(self, person, browser=BROWSER):
        self.person, self.browser, self.created = person, browser, []

    def takes_up(self, execution, screen=None):
        self.id, self.typed = getattr(execution, "pk", execution), ""
        executions.set_capabilities(self.execution, ["act"])
        return self.sees(screen or tickets())

    @property
    def execution(self):
        return Execution.objects.get(pk=self.id)

    @property
    def pilot(self):
        return build_run_view(self.execution).pilot

    def sees(self, screen):
        executions.report_screen(self.execution, screen)
        return self.pilot

    def message(self, kind, **fields):
        return read_message({"type": f"run.{kind}", "id": str(uuid.uuid4()), "execution": self.id, **fields})

    def presses(self, button, **fields):
        message = self.message("press", button=button, **fields)
        if button in ("do", "auto"):
            autopilot.press(self.person.member, self.execution, message, self.browser)
        else:
            control_choices.press(self.execution, message)
        return self.pilot

    def approves(self):
        return self.presses("approve", approval=self.pilot.approval.id)

    def reports(self, outcome, act=None):
        autopilot.receive_result(
            self.execution, self.message("result", act=(act or self.pilot.act).id, outcome=outcome)
        )
        return self.pilot

    def waits(self):
        """Until the socket's timer has run out."""
        step = build_run_view(self.execution).step
        executions.report(self.execution, Tick(step=step.number - 1, phase=step.phase))
        return self.pilot

    def performs(self):
        """The act that is asked for, without a word to the server. It answers with the screen after it."""
        act = self.pilot.act
        if act.control.name == "Save":
            self.created.append(self.typed)
            return tickets(self.typed)
        self.typed = act.value or ""
        return form(self.typed)

    def works(self):
        """Until nothing more is asked of it."""
        while self.pilot and self.pilot.act:
            screen = self.performs()
            self.reports("done")
            self.sees(screen)
        return self.pilot
