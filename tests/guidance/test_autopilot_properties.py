"""What the engine guarantees of the autopilot, whatever the person and the client do, and in any order."""

import json
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from core.conditions.evaluation import Verdict
from core.protocol.autopilot import Act, Approval
from guidance.engine.autopilot_state import ActionPlan
from guidance.engine.commands import Perform, Show
from guidance.engine.observations import Acted, Performed, Pressed, Tick, read_observation
from guidance.engine.screen_observation import ScreenObservation
from guidance.engine.state import State, StepSpec
from guidance.engine.transitions import advance

seeded = settings(derandomize=True, deadline=None, max_examples=150)

PROCEDURES = st.lists(
    st.builds(
        StepSpec,
        action=st.sampled_from(["click", "input"]),
        proof=st.sampled_from(["action", "outcome"]),
        has_checks=st.just(True),
        access=st.sampled_from(["write", "unknown", "read"]),
    ),
    min_size=1,
    max_size=4,
)
NOTHING_DONE = ("withheld", "unapproved")
RESULTS = ("done", "failed", "unknown", *NOTHING_DONE)
BUTTONS = ("auto", "do", "hold", "back", "forward", "pause", "resume", "skip")
SCREENS = ("same page", "other record", "success", "control gone")
DISRUPTIONS = (*RESULTS, *BUTTONS, *SCREENS, "old approval", "old result", "by hand", "timeout")
# Each disruption comes after a few moves of a run that is going well, so that it meets every phase.
MOVES = st.lists(st.tuples(st.integers(0, 4), st.sampled_from(DISRUPTIONS)), min_size=4, max_size=16).map(
    lambda pairs: [move for count, disruption in pairs for move in [*["proceed"] * count, disruption]]
)


class Client:
    """Turns the name of a move into an observation, and remembers what the engine has asked of it."""

    def __init__(self, steps):
        self.state = State(specs=steps)
        self.record, self.shown, self.acts, self.unanswered = 0, None, [], None

    def play(self, moves):
        """Yield the state before each move, its observation, and the engine's commands."""
        for move in moves:
            if self.state.status != "running":
                return
            before, observation = self.state, self._observe(self._next_move() if move == "proceed" else move)
            self.state, commands = advance(before, observation)
            for command in commands:
                if isinstance(command, Show):
                    self.shown = command
                elif isinstance(command, Perform):
                    self.acts.append(command)
                    self.unanswered = command
            yield before, observation, commands

    def _next_move(self):
        if self.state.is_paused:
            return "resume"
        if not self.state.is_piloted:
            return "auto"
        if self.unanswered:
            return "done"
        if self.shown and self.shown.approval:
            return "approve"
        return "success" if self.state.attempt.acted else "same page"

    def _observe(self, move):
        if move in RESULTS:
            act, self.unanswered = self.unanswered, None
            return Performed(act=act.act.id if act else "none", outcome=move)
        if move in BUTTONS:
            return Pressed(button=move, values=[] if move in ("auto", "do") else None)
        if move in SCREENS:
            self.record += move == "other record"
            return self._screen(move)
        step = self.state.index
        return {
            "approve": Pressed(button="approve", approval=self.shown and self._shown_approval()),
            "old approval": Pressed(button="approve", approval=f"{step} {self.record - 1}"),
            "old result": Performed(act=self.acts[-2].act.id if self.acts[1:] else "none", outcome="done"),
            "by hand": Acted(action=self.state.specs[step].action, ref="control"),
            "timeout": Tick(step=step, phase=self.state.attempt.phase),
        }[move]

    def _shown_approval(self):
        return self.shown.approval and self.shown.approval.id

    def _screen(self, move):
        """The act's value and the approval's id both name the step and the record on the screen."""
        spec, name = self.state.specs[self.state.index], f"{self.state.index} {self.record}"
        order = ActionPlan(
            act=Act(action=spec.action, value=name),
            approval=Approval(id=name, words="Save it?"),
            commits=spec.may_write,
        )
        is_gone = move == "control gone"
        return ScreenObservation(
            step=self.state.index,
            success=[Verdict(holds=move == "success", confidence=1, reason="Why.")],
            target="missing" if is_gone else "found",
            ref=None if is_gone else "control",
            order=None if is_gone else order,
        )


@seeded
@given(PROCEDURES)
def test_an_undisturbed_run_performs_each_step_once_and_is_verified(steps):
    client = Client(steps)
    list(client.play(["proceed"] * 5 * len(steps)))
    assert [each.step for each in client.acts] == list(range(len(steps)))
    assert client.state.is_verified


@seeded
@given(PROCEDURES, MOVES)
def test_a_write_needs_approval_for_the_record_on_the_screen(steps, moves):
    client, approved, shown = Client(steps), set(), None
    for _, observation, commands in client.play(moves):
        if isinstance(observation, Pressed) and shown and observation.approval == shown.id:
            approved.add(shown.id)
        for each in commands:
            if isinstance(each, Perform) and (steps[each.step].may_write or each.act.may_submit):
                assert each.act.value == f"{each.step} {client.record}"
                assert each.act.value in approved
        shown = client.shown and client.shown.approval


@seeded
@given(PROCEDURES, MOVES)
def test_a_write_is_tried_again_only_if_the_client_did_nothing(steps, moves):
    client, not_performed = Client(steps), set()
    for _, observation, _ in client.play(moves):
        if isinstance(observation, Performed) and observation.outcome in NOTHING_DONE:
            not_performed.add(observation.act)
        tries = Counter(each.step for each in client.acts if each.act.id not in not_performed)
        assert [step for step, count in tries.items() if count > 1 and steps[step].may_write] == []
    assert len({each.act.id for each in client.acts}) == len(client.acts)


@seeded
@given(PROCEDURES, MOVES)
def test_nothing_is_performed_after_the_person_takes_over(steps, moves):
    is_allowed = False
    for before, observation, commands in Client(steps).play(moves):
        button = observation.button if isinstance(observation, Pressed) else None
        if button in ("auto", "do") and not before.is_paused:
            is_allowed = True
        elif button in ("hold", "back", "pause"):
            is_allowed = False
        assert is_allowed or not any(isinstance(each, Perform) for each in commands)


@settings(seeded, max_examples=60)
@given(PROCEDURES, MOVES)
def test_a_run_that_is_stored_and_loaded_at_every_move_decides_the_same(steps, moves):
    def stored(document):
        return json.loads(json.dumps(document.as_json()))

    client = Client(steps)
    for before, observation, commands in client.play(moves):
        loaded = State.read(stored(before)), read_observation(stored(observation))
        assert advance(*loaded) == (client.state, commands)
