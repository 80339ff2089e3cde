"""The engine's loops, with a made-up app whose list changes and a browser that may be lost at any moment."""

import random
from collections import Counter

import pytest

from core.conditions.evaluation import Verdict
from core.logic import Logic
from core.protocol.autopilot import Act, Approval
from core.screen.elements import Element
from guidance.engine.autopilot.transitions import due_approval
from guidance.engine.autopilot_state import ActionPlan
from guidance.engine.logic_state import Finding, ListView, SeenRow
from guidance.engine.observations import Acted, Performed, Pressed, Restarted, Tick
from guidance.engine.screen_observation import ScreenObservation
from guidance.engine.state import State, StepSpec
from guidance.engine.transitions import advance

PAGE = 4
LOOP = StepSpec(
    kind="repeat",
    action="other",
    proof="action",
    has_checks=False,
    logic=Logic(),
    needs_page=True,
    loop_end=2,
    item="row",
    options=1,
)
CLOSE = StepSpec(action="click", proof="action", has_checks=True, access="write", only_if=[(0, 0)])
AUTO = Pressed(button="auto", values=[])


class World:
    """An app with a paged list, from which a closed row leaves, and a client that reports on it."""

    def __init__(self, count, specs=(LOOP, CLOSE)):
        self.rows, self.closed, self.page, self.loads = [f"row {at}" for at in range(count)], [], 0, 0
        self.state, self.log = State(specs=list(specs)).initial, []

    def tell(self, observation):
        self.log.append(observation)
        self.state, _ = advance(self.state, observation)

    def screen(self):
        state, shown = self.state, self.rows[self.page * PAGE :][:PAGE]
        if state.index:
            name = state.known["row"]
            approval = Approval(id=name, words="Close it.", rows=[each.name for each in state.loop.rows])
            order = ActionPlan(act=Act(action="click", value=name), commits=True, approval=approval)
            success = [Verdict(holds=name in self.closed, confidence=1, reason="")]
            return ScreenObservation(step=1, target="found", ref=name, success=success, order=order)
        listed = ListView(
            digest=str(shown), has_rows=bool(shown), rows=[SeenRow(cells=[each], name=each) for each in shown]
        )
        if self.rows[(self.page + 1) * PAGE :]:
            listed = listed.replace(next=Element(ref="next"), is_next_certain=True)
        if loop := state.loop:
            found = next((at for at in loop.waiting if loop.rows[at].name in shown), None)
            listed = listed.replace(found=found, has_known_row=bool(shown), rows=[])
        finding = Finding(url=f"/list/{self.page}", document=str(self.loads), is_quiet=True, listed=listed)
        return ScreenObservation(step=0, finding=finding)

    def act(self):
        """Does the open act in the app, without saying so yet."""
        act, walk = self.state.attempt.autopilot.act, self.state.walk
        if act.value:
            self.close(act.value)
        else:
            self.page = self.page + 1 if act.action == "click" else int(walk.move.url.split("/")[-1])
            self.loads += 1
        return Performed(act=act.id, outcome="done")

    def close(self, name):
        self.closed.append(name)
        self.rows.remove(name)

    def restart(self):
        self.page, self.loads = 0, self.loads + 1
        self.tell(Restarted())
        self.tell(AUTO)

    def run(self, between=lambda: None, is_lost=lambda: False):
        self.tell(AUTO)
        for _ in range(20_000):
            if self.state.status != "running":
                return self
            if asked := due_approval(self.state):
                self.tell(Pressed(button="approve", approval=asked.id))
            elif self.state.attempt.autopilot.act:
                result = None if is_lost() else self.act()
                self.restart() if result is None or is_lost() else self.tell(result)
            else:
                if not self.state.index:
                    between()
                self.tell(self.screen())
        raise AssertionError(f"It does not end: {self.state.attempt}")

    @property
    def outcomes(self):
        return {each.name: each.outcome for each in self.state.loops[0].rows}


@pytest.mark.parametrize("seed", range(60))
def test_no_row_is_done_twice_or_called_done_in_vain_however_often_the_browser_is_lost(seed):
    chance, world = random.Random(seed), World(11)

    def meddle():
        if world.closed and not world.state.walk and chance.random() < 0.3:
            chance.shuffle(world.rows)
            del world.rows[: chance.random() < 0.3]

    world.run(meddle, lambda: chance.random() < 0.06)
    outcomes = world.outcomes
    assert (len(outcomes), max(Counter(world.closed).values())) == (11, 1)
    assert all(name in world.closed for name in outcomes if outcomes[name] == "done")
    assert all(outcomes[name] == "unknown" for name in world.rows)
    assert world.state.is_verified == ("unknown" not in outcomes.values())
    assert sum(getattr(each, "button", "") == "approve" for each in world.log) == 1


def test_the_log_grows_in_proportion_to_the_rows_and_replays():
    small, large = World(20).run(), World(200).run()
    assert len(large.log) <= 10.5 * len(small.log)
    state = small.state.initial
    for each in small.log:
        state, _ = advance(state, each)
    assert state == small.state


def guided_to_the_second_row():
    world = World(3)
    for _ in range(2):
        world.tell(world.screen())
    world.close("row 0")
    world.tell(Acted(action="click", ref="row 0"))
    for _ in range(3):
        world.tell(world.screen())
    assert world.state.known == {"row": "row 1"}
    return world


def test_nobody_goes_back_into_a_row_that_is_done():
    world = guided_to_the_second_row()
    world.tell(Pressed(button="back"))
    assert (world.state.index, world.state.known) == (1, {"row": "row 1"})


def test_a_skipped_row_leaves_the_run_unverified():
    world = guided_to_the_second_row()
    world.tell(Pressed(button="skip_row"))
    assert list(world.run().outcomes.values()) == ["done", "skipped", "done"]
    assert not world.state.is_verified


def test_a_timeout_from_an_earlier_row_is_ignored():
    world = guided_to_the_second_row()
    before = world.state
    world.tell(Tick(step=1, phase="ready"))
    assert world.state == before
    world.tell(Tick(step=1, phase="ready", turn=before.turn))
    assert world.state.attempt.has_hesitated


def test_a_run_that_has_written_outside_a_loop_is_not_begun_again():
    state = State(specs=[CLOSE.replace(only_if=[])] * 2).initial
    for each in (
        ScreenObservation(step=0, target="found", ref="a"),
        Acted(action="click", ref="a"),
        Restarted(),
    ):
        state, _ = advance(state, each)
    assert state.status == "stopped"


def test_a_person_may_leave_out_most_rows_and_the_run_names_them():
    world = World(3)
    seen = world.screen()
    rows = [each.replace(name=each.name * (at == 1)) for at, each in enumerate(seen.finding.listed.rows)]
    listed = seen.finding.listed.replace(header=["Name"], rows=rows)
    for _ in range(2):
        world.tell(seen.replace(finding=seen.finding.replace(listed=listed)))
        assert (world.state.loop, world.state.attempt.options) == (None, ["leave_out"])
    world.tell(Pressed(button="confirm", option=0))
    assert world.run().outcomes == {"row 0": "skipped", "row 1": "done", "row 2": "skipped"}
    assert not world.state.is_verified
