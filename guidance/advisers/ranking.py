"""The adviser that has a model order a step's candidates. The person still chooses."""

from uuid import UUID

from pydantic import Field

from core import limits
from core.documents import Document
from core.errors import Invalid
from core.protocol.run_view import CandidateView
from core.screen.elements import Element, Screen
from guidance.engine.observations import Ranked
from guidance.runs.models import Execution
from guidance.runs.services import executions
from infra.llm import gateway
from procedures.models import Step

# The fields that a model sees. Values and addresses belong to the record, and do not say what a control does.
SHOWN = {"role", "name", "nearby", "landmark", "dialog", "row"}


class Ranking(Document):
    numbers: list[int] = Field(description="The candidates’ numbers, each once, likeliest first.")


def rank(execution_id: UUID) -> None:
    execution = Execution.objects.filter(pk=execution_id, status="running").first()
    if execution is None or execution.screen is None:
        return
    step, candidates = execution.state.index, execution.state.attempt.candidates
    if len(candidates) < 2 or candidates[0].suggested:
        return
    question = _build_question(execution.steps[step], candidates, execution.screen.screen)
    if answer := gateway.ask(execution.team_id, question, seconds=limits.ADVICE_SECONDS):
        ordered = sorted(candidates, key=lambda each: answer.numbers.index(each.number))
        if execution := Execution.objects.filter(pk=execution_id).first():
            executions.report(execution, Ranked(step=step, candidates=ordered))


def _build_question(step: Step, candidates: list[CandidateView], screen: Screen) -> gateway.Question[Ranking]:
    numbers = sorted(each.number for each in candidates)

    def validate(answer: Ranking) -> None:
        if sorted(answer.numbers) != numbers:
            raise Invalid(f"Give each of {numbers} once, and no other.", field="numbers")

    return gateway.Question(
        purpose="rank_candidates",
        instructions=(
            "A person is following an instruction in a web app, and several controls on the page look like "
            "the one that was recorded. Order the candidates by how likely each is the one that is meant."
        ),
        data={
            "instruction": step.words,
            "page_title": screen.title,
            "recorded": _facts(step.parsed_target.element if step.parsed_target else None),
            "candidates": [
                {"number": each.number, **_facts(screen.element_with(each.ref))} for each in candidates
            ],
        },
        answer_type=Ranking,
        validate=validate,
    )


def _facts(element: Element | None) -> dict[str, object]:
    return element.model_dump(include=SHOWN, exclude_none=True) if element else {}
