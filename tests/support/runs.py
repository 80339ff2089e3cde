"""A run, fed through the services that the socket calls."""

import uuid

from core.protocol.messages import read_message
from guidance.engine.observations import Acted
from guidance.runs.services import control_choices, executions, starting
from guidance.runs.services.replay import first_difference
from guidance.runs.services.run_views import build_run_view
from tests.support.builders import control, data_url, form, image, on, page, subject, tickets

EVERYTHING = ("choose", "point", "describe")
# Nothing about it is like "Save", so only a person can tell.
DISPATCH = control("button", "Off it goes", rect=(200, 150, 90, 24))


def form_with(*buttons):
    """The filled form of a later release, with these in place of its buttons."""
    return page("/tickets/new", "New ticket", subject("Laptop"), *buttons)


class Run:
    def __init__(self, person, procedure, capabilities=(), **options):
        self.execution = starting.start(person.member, procedure.pk, request_id=str(uuid.uuid4()), **options)
        executions.set_capabilities(self.execution, capabilities)

    @property
    def step(self):
        return build_run_view(self.execution).step

    def sees(self, screen):
        executions.report_screen(self.execution, screen)
        executions.delete_unused_screens(self.execution)
        return self.step

    def tell(self, observation, message_id=""):
        executions.report(self.execution, observation, message_id=message_id)
        return self.step

    def does(self, name, action="click", **more):
        return self.tell(Acted(action=action, ref=name, label=name, **more))

    def says(self, kind, **fields):
        message = {"type": f"run.{kind}", "id": str(uuid.uuid4()), "execution": self.execution.pk}
        message |= {"step": self.execution.state.index + 1, **fields}
        getattr(control_choices, kind)(self.execution, read_message(message))
        return self.step

    def points_at(self, element):
        self.says("press", button="point")
        return self.says("point", target=on(element).as_json())

    def describes(self, element, colour="green"):
        screenshot = data_url(image(colour=colour))
        return self.says("describe", target=on(element).as_json(), screenshot=screenshot)

    def reaches_save(self, screen):
        """Does the steps before "Save", which is then to be found on this screen."""
        self.sees(form())
        self.does("Subject", "input")
        return self.sees(screen)

    def saves_with(self, button, colour="green"):
        """The whole task, pointing at the last control if need be. With no colour, it is not photographed."""
        if self.reaches_save(form_with(button)).highlight is None:
            self.points_at(button)
        if colour:
            self.describes(button, colour)
        self.does(button.ref)
        assert self.sees(tickets("Laptop")) is None
        return self

    def replays(self):
        assert self.execution.revision
        assert first_difference(self.execution) is None
