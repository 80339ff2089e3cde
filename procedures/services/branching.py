"""Questions, and the steps that are done only after one of their answers."""

from collections.abc import Sequence

from core import limits
from core.errors import Conflict, Invalid
from core.language.text import fold, shorten
from core.messages import say, say_count
from procedures.models import Answer, Step

ANSWER_CHARS = 100


def set_options(question: Step, entries: Sequence[str]) -> None:
    """Set a question's answers. Steps that depend on a reworded answer follow it."""
    if question.kind != Step.Kind.QUESTION:
        raise Invalid(say("Only a question has answers."), field="options")
    old, new = question.options, [" ".join(each.split()) for each in entries if each.strip()]
    if not 2 <= len(set(map(fold, new))) == len(new) <= limits.QUESTION_ANSWERS:
        raise Invalid(
            say_count(
                "Give between 2 and {count} different answer.",
                "Give between 2 and {count} different answers.",
                limits.QUESTION_ANSWERS,
            ),
            field="options",
        )
    if max(map(len, new)) > ANSWER_CHARS:
        raise Invalid(
            say_count(
                "An answer may have {count} character.",
                "An answer may have {count} characters.",
                ANSWER_CHARS,
            ),
            field="options",
        )
    pairs = zip(old, new, strict=True) if len(old) == len(new) else ()
    for before, after in pairs:
        if before not in new and after not in old:
            question.version.steps.filter(depends_on=question.key, on_answer=before).update(on_answer=after)
    require_unused(question, [each for each in old if each not in new])
    question.options = new


def make_dependent(step: Step, on: Answer) -> None:
    if on.question:
        question = step.version.steps.filter(key=on.question, position__lt=step.position).first()
        if question is None or on.answer not in question.options:
            raise Invalid(say("No earlier question has this answer."), field="only_if")
    step.depends_on, step.on_answer = on.question, on.answer if on.question else ""


def require_unused(question: Step, answers: Sequence[str]) -> None:
    if step := question.version.steps.filter(depends_on=question.key, on_answer__in=answers).first():
        raise Conflict(
            say(
                "Step {position} depends on the answer “{on_answer}”. Change it first.",
                position=step.position + 1,
                on_answer=step.on_answer,
            )
        )


def require_questions_first(steps: Sequence[Step]) -> None:
    earlier: set[object] = {None}
    for step in steps:
        if step.depends_on not in earlier:
            raise Conflict(
                say(
                    "“{words}” depends on a question, which has to come before it.",
                    words=shorten(step.words, 60),
                )
            )
        earlier.add(step.key)
