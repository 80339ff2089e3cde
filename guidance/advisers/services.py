"""The jobs that consult advisers about a run. Each reports the answer without a model, then the model's."""

from uuid import UUID

from core import limits
from core.screen.elements import Element, Screen
from core.screen.geometry import Provenance, to_document
from guidance.advisers import briefing, recovery
from guidance.advisers.ranking import SHOWN
from guidance.advisers.readers import for_reader
from guidance.engine.commands import Brief, Command, Consult, Rank
from guidance.engine.observations import Advised, Briefed
from guidance.runs.models import Execution
from guidance.runs.services import executions
from guidance.runs.services.plans import plan_of
from guidance.runs.services.usage import usual_seconds
from infra.jobs.models import Queue
from infra.jobs.services import JobKind
from infra.llm import gateway

RANK = JobKind("advisers.rank", Queue.LIVE)
BRIEF = JobKind("advisers.brief", Queue.LIVE)
CONSULT = JobKind("advisers.advise_recovery", Queue.LIVE)


def on_command(execution: Execution, command: Command) -> None:
    """Queue the adviser that the engine asks for."""
    match command:
        case Rank() if gateway.is_configured() and execution.client_can("choose"):
            RANK.enqueue(execution)
        case Brief():
            BRIEF.enqueue(execution)
        case Consult() if not execution.is_headless:
            CONSULT.enqueue(execution)


def advise_recovery(execution_id: UUID) -> None:
    running = Execution.objects.filter(pk=execution_id, status="running")
    execution = running.first()
    if not (execution and execution.screen and execution.baseline and execution.state.attempt.is_stuck):
        return
    state, steps = execution.state, execution.steps
    plans, instructions = list(map(plan_of, steps)), [each.words for each in steps]
    screens = execution.baseline.screen, execution.screen.screen
    situation = recovery.build_situation(state, plans, instructions, *screens)

    def report(answer: recovery.Answer | None, *, by_model: bool) -> None:
        if answer and (current := running.first()):
            asked = {"step": state.index, "page": state.attempt.page, "question": state.attempt.consulted}
            executions.report(current, Advised.read({**asked, "advice": answer.advice, "by_model": by_model}))

    report(recovery.advise(situation), by_model=False)
    question = for_reader(recovery.build_question(situation), execution.user)
    report(gateway.ask(execution.team_id, question, seconds=limits.ADVICE_SECONDS), by_model=True)


def brief(execution_id: UUID) -> None:
    running = Execution.objects.filter(pk=execution_id, status="running")
    execution = running.first()
    if not (execution and execution.screen and execution.state.attempt.has_hesitated):
        return
    state, situation = execution.state, _briefing_situation(execution, execution.screen.screen)

    def report(answer: briefing.Answer | None, *, by_model: bool) -> None:
        if answer and (current := running.first()):
            step, page = state.index, state.attempt.page
            briefed = Briefed(step=step, page=page, briefing=answer.briefing, by_model=by_model)
            executions.report(current, briefed)

    report(briefing.advise(situation), by_model=False)
    question = for_reader(briefing.build_question(situation), execution.user)
    report(gateway.ask(execution.team_id, question, seconds=limits.ADVICE_SECONDS), by_model=True)


def _briefing_situation(execution: Execution, screen: Screen) -> briefing.Situation:
    state = execution.state
    step, *later = execution.steps[state.index :]
    control = screen.element_with(state.attempt.ref)
    rect = control and control.rect_px and to_document(control.rect_px, screen.provenance or Provenance())
    return briefing.Situation(
        instruction=step.bound.filled(step.instruction, state.known_plain),
        action=state.specs[state.index].action,
        step=state.index + 1,
        total=len(state.specs),
        next_instruction=later[0].words if later else None,
        page_title=screen.title,
        control=control and Element(**control.model_dump(include=SHOWN)),
        place=briefing.describe_position(rect or state.attempt.area, screen),
        usual_seconds=usual_seconds(step),
    )
