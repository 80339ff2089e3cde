"""The adviser that selects, from the matching procedures, the one for an intent."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from core import limits
from core.documents import Document, Words
from core.errors import Invalid
from core.language.text import shorten
from core.protocol.inquiries import Intent, Share
from core.screen.elements import Screen
from guidance.advisers.intent import outline_of
from guidance.advisers.matching import ProcedureMatch, ProcedureMatches
from infra.llm.gateway import Question
from procedures.services.match_index import first_steps

STEPS_SHOWN = 5
Sentence = Annotated[Words, Field(max_length=limits.TEXT_CHARS)]


class Answer(Document):
    number: int | None = Field(description="One of the procedures’ numbers, or null if none fits.")
    relevance: Share = Field(description="From 0 to 1.")
    reasons: list[Sentence] = Field(max_length=20, description="Short sentences for the person.")
    problems: list[Sentence] = Field(max_length=5, description="Why it may not be quite what they need.")


def select(matches: ProcedureMatches) -> Answer:
    """Return the answer that needs no model. Procedures are numbered from 1, best first."""
    if not matches.is_clear:
        return Answer(number=None, relevance=0, reasons=[], problems=[])
    best = matches.ranked[0]
    return Answer(number=1, relevance=best.relevance, reasons=best.reasons, problems=best.problems)


def build_question(
    intent: Intent, screen: Screen | None, candidates: Sequence[ProcedureMatch]
) -> Question[Answer]:
    def validate(answer: Answer) -> None:
        if answer.number not in (None, *range(1, len(candidates) + 1)):
            raise Invalid(f"Give a number from 1 to {len(candidates)}, or null.", field="number")

    return Question(
        purpose="select_procedure",
        instructions=(
            "Choose the procedure that does what the person intends. If none does, or several fit equally "
            "well, answer null: a wrong one is worse than none."
        ),
        data={
            "intent": intent.model_dump(),
            "screen": screen and outline_of(screen),
            "procedures": [{"number": at, **_facts(each)} for at, each in enumerate(candidates, 1)],
        },
        answer_type=Answer,
        validate=validate,
    )


def _facts(match: ProcedureMatch) -> dict[str, object]:
    version = match.procedure.current
    return {
        "title": version.title,
        "description": shorten(version.description, 300),
        "also_known_as": version.phrases.splitlines(),
        "first_steps": [step.words for step in first_steps(list(version.steps.all()))[:STEPS_SHOWN]],
    }
