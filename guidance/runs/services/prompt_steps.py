"""The job that performs a step which prompts the model."""

from uuid import UUID

from pydantic import Field

from core import limits
from core.documents import Document
from core.messages import say
from guidance.engine.observations import Written
from guidance.runs.models import Execution
from guidance.runs.services import compose_steps, executions
from infra.llm import gateway

NO_ANSWER = say("The model gave no usable answer. Try again, or skip this step.")


class Answer(Document):
    text: str = Field(min_length=1, max_length=limits.VALUE_CHARS, description="The answer, in Markdown.")


def ask(execution_id: UUID) -> None:
    execution = Execution.objects.filter(pk=execution_id).first()
    if execution is None or (asked := _pending_prompt(execution)) is None:
        return
    question = gateway.Question("ask_model", "Do what the user asks.", asked[1], Answer, is_user_prompt=True)
    answer = gateway.ask(execution.team_id, question)
    with executions.updating(execution):
        # The person may have gone back meanwhile, and come here again with another prompt.
        if _pending_prompt(execution) == asked:
            failed = Written(step=asked[0], problem=NO_ANSWER)
            written = compose_steps.written_texts(execution, [answer.text]) if answer else failed
            executions.apply_written(execution, written)


def _pending_prompt(execution: Execution) -> tuple[int, str] | None:
    state = execution.state
    if state.status == "running" and state.specs[state.index].kind == "compose" and state.attempt.acted:
        return state.index, compose_steps.prompt_of(execution)
    return None
