"""A task's state, without its screens. It does not grow with the number of steps."""

from typing import Literal, Self

from automation.agent.engine.calls import Tool
from automation.agent.engine.progress import Progress
from core import limits
from core.documents import Document
from core.messages import Text
from core.protocol.autopilot import Act
from core.protocol.run_view import RunStatus
from core.protocol.tasks import Conclusion, TaskOutcome
from core.screen.effects import Effect
from guidance.engine.autopilot_state import ActionPlan

Phase = Literal["looking", "thinking", "asking", "acting", "checking", "handed", "questioning", "delegating"]


class Step(Document):
    """One of the model's calls and what came of it, or something that the person did or said."""

    number: int = 0
    tool: Tool | Literal["person", "remark", "send"]
    words: Text
    thought: str = ""
    outcome: TaskOutcome = "done"
    effect: Text = ""
    commits: bool = False
    act: Act | None = None
    sought: str = ""
    """The words that `find` was given."""

    @property
    def may_have_written(self) -> bool:
        return self.commits and self.outcome in ("done", "unknown", "failed")

    @property
    def has_touched_the_page(self) -> bool:
        return (self.act is not None or self.tool == "use_procedure") and self.outcome in ("done", "unknown")


class Summary(Document):
    """Totals for the older steps, which the prompt no longer lists."""

    steps: int = 0
    failed: int = 0
    writes: int = 0
    last_writes: list[str] = []

    def with_step(self, step: Step) -> Self:
        written = [f"{step.words} {step.effect}"] * step.may_have_written
        return self.replace(
            steps=self.steps + 1,
            failed=self.failed + (step.outcome != "done"),
            writes=self.writes + len(written),
            last_writes=[*self.last_writes, *written][-1:],
        )


class State(Document):
    version: Literal[1] = 1
    status: RunStatus = "running"
    phase: Phase = "looking"
    is_held: bool = False
    reason: Text | None = None
    """Why the task is held."""
    turn: int = 0
    """Rises whenever the model is to be asked. An answer to an earlier turn is dropped."""
    acts: int = 0
    plan: list[str] = []
    subtask: int = 1
    notes: str = ""
    secrets: list[str] = []
    """The names of the secrets that the client keeps."""
    remarks: list[str] = []
    """The last things that the person has said."""
    recent: list[Step] = []
    earlier: Summary = Summary()
    pending: Step | None = None
    """The step that awaits an approval, a result or the person."""
    order: ActionPlan = ActionPlan()
    entered: list[str] = []
    """The refs of the fields that have been filled in since the last write."""
    neighbours: list[str] = []
    """The records that were listed with the last one that was opened."""
    awaited: str | None = None
    """The id of the write whose effects the client has yet to report."""
    held_requests: list[Effect] = []
    """The requests that the page tried to send during a read step."""
    progress: Progress = Progress()
    conclusion: Conclusion | None = None
    heard: list[str] = []
    """The ids of the last messages, which a client may send again."""

    @property
    def steps(self) -> int:
        return self.earlier.steps + len(self.recent)

    @property
    def writes(self) -> int:
        return self.earlier.writes + sum(each.may_have_written for each in self.recent)

    @property
    def is_working(self) -> bool:
        return self.status == "running" and not self.is_held

    @property
    def is_unknown(self) -> bool:
        """Whether the last act's outcome is unknown, and the person has been asked to look."""
        return self.order.handover is not None and self.order.handover.kind == "unknown"

    def secret_named(self, value: str) -> str | None:
        return next((each for each in self.secrets if value.strip() == f"{{{each}}}"), None)

    def with_step(self, step: Step) -> Self:
        recent, earlier = [*self.recent, step.replace(number=self.steps + 1)], self.earlier
        if len(recent) > limits.AGENT_STEPS_IN_PROMPT:
            earlier = earlier.with_step(recent.pop(0))
        return self.replace(recent=recent, earlier=earlier)

    def end_pending(self, outcome: TaskOutcome, effect: str = "") -> Self:
        state = self.with_step(self.pending.replace(outcome=outcome, effect=effect)) if self.pending else self
        is_released = self.order.act is not None and self.order.act.releases
        requests = [] if is_released else self.held_requests
        return state.replace(pending=None, order=ActionPlan(), held_requests=requests)

    def next_turn(self) -> Self:
        return self.replace(phase="thinking", turn=self.turn + 1)

    def hold(self, reason: str | None = None) -> Self:
        return self if self.is_held else self.replace(is_held=True, reason=reason)
