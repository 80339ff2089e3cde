"""What differs between two states of a draft, so that the editor's page need not be drawn again whole."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple
from uuid import UUID

from django.utils.translation import gettext

from core.screen.bindings import Slot
from procedures.models import Step, Version
from procedures.services import references


class Card(NamedTuple):
    """A step in the editor, with all that its card shows of other steps."""

    step: Step
    questions: list[Step]
    """The earlier questions that it could depend on."""
    texts: list[Slot]
    """The earlier texts that it could use."""
    fault: str | None

    @property
    def shown(self) -> object:
        questions = [(each.key, each.instruction, each.options) for each in self.questions]
        return self.step.content, questions, self.texts, self.fault


@dataclass(frozen=True)
class Changes:
    changed: list[Card]
    added: list[Card]
    removed: list[UUID]
    moves: list[tuple[UUID, UUID | None]]
    """Each step that has to be placed, in order, and the step that it follows."""


def cards_of(version: Version) -> dict[UUID, Card]:
    """Return the version's cards in order, by their steps' keys."""
    faults = {step.key: error for step, error in reversed(list(references.find_errors(version)))}
    cards, questions, texts = {}, list[Step](), list[Slot]()
    for step in version.steps.select_related("screenshot", "template", "included"):
        cards[step.key] = Card(step, questions, texts, faults.get(step.key))
        questions = [*questions, step] if step.options else questions
        label, number = gettext("{label} (step {number})"), step.position + 1
        texts = texts + [
            each.replace(label=label.format(label=each.label, number=number)) for each in step.writes
        ]
    return cards


def compare_cards(old: Mapping[UUID, Card], new: Mapping[UUID, Card]) -> Changes:
    def has_changed(then: Card, now: Card) -> bool:
        # A card links to its row. A draft's row may be replaced, while a published one stays.
        is_replaced = then.step.pk != now.step.pk and then.step.version_id == now.step.version_id
        return is_replaced or then.shown != now.shown

    return Changes(
        changed=[card for key, card in new.items() if key in old and has_changed(old[key], card)],
        added=[card for key, card in new.items() if key not in old],
        removed=[key for key in old if key not in new],
        moves=list(_moves(list(old), list(new))),
    )


def _moves(old: list[UUID], new: list[UUID]) -> Iterator[tuple[UUID, UUID | None]]:
    for kind, _, _, start, end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind != "equal":
            yield from ((new[at], new[at - 1] if at else None) for at in range(start, end))
