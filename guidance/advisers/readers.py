"""Tells a model which language to write in."""

from dataclasses import replace

from django.utils import translation

from infra.llm.answers import Answer
from infra.llm.gateway import Question
from teams.languages import speaking_to
from teams.models import User


def for_reader(question: Question[Answer], user: User) -> Question[Answer]:
    with speaking_to(user):
        code = translation.get_language()
    rule = f"Write for the person in the language with the BCP 47 tag “{code}”. Leave names as they are."
    return replace(question, instructions=f"{question.instructions} {rule}")
