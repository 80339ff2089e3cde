"""The adviser that infers what a person is trying to do."""

from collections.abc import Iterable

from core import limits
from core.documents import Document
from core.language.text import shorten
from core.language.vocabulary import terms_of, words_of
from core.protocol.inquiries import Category, Intent
from core.screen.elements import Screen
from core.screen.events import ENTRIES, Event
from guidance.advisers.matching import by_words
from infra.llm.gateway import Question
from recorder.mining import wording

CATEGORIES: dict[Category, set[str]] = {
    "delete": {"=delete", "=archive", "=discard"},
    "create": {"=add", "=register", "=upload", "=import", "=duplicate"},
    "change": {"=edit", "=save", "=rename", "=move", "=reset", "=enable", "=disable", "=publish", "=approve"},
    "find": {"=search", "=filter", "=show", "=export", "=download"},
}
LABELS_SHOWN = 40


class Clues(Document):
    question: str | None = None
    events: list[Event] = []
    screens: list[Screen] = []
    """Events and screens are both oldest first."""

    @property
    def screen(self) -> Screen | None:
        return self.screens[-1] if self.screens else None


def infer(clues: Clues) -> Intent:
    """Return the intent that can be inferred without a model. It is English, for prompts and programs."""
    if clues.question:
        readings = [reading for word in by_words.parse_question(clues.question) for reading in word.readings]
        asked = shorten(clues.question, 200)
        return Intent(
            description=asked,
            category=_category(readings),
            confidence=0.9 if readings else 0,
            evidence=[f"Asked “{asked}”."],
            alternatives=[],
        )
    places = list(dict.fromkeys(reversed(_page_names(clues))))
    labels = [event.target.label for event in reversed(clues.events) if event.target]
    entries = sum(event.type in ENTRIES for event in clues.events)
    doing = "Fill in" if clues.events and clues.events[-1].type in ENTRIES else "Work on"
    quoted = [f"“{wording.quotable(each)}”" for each in places]
    return Intent(
        description=f"{doing} {quoted[0]}" if places else "Look around",
        category=_category(term for each in (*places[:1], *labels) for term in terms_of(words_of(each))),
        confidence=min(0.9, 0.2 + 0.05 * len(clues.events or clues.screens) + 0.2 * entries),
        evidence=_actions(clues) or [f"Saw {each}." for each in reversed(quoted)],
        alternatives=[f"Work on {each}" for each in quoted[1:4]],
    )


def build_question(clues: Clues) -> Question[Intent]:
    return Question(
        purpose="infer_intent",
        instructions=(
            "From a person's question, or from their last actions and screens in an app, say what task they "
            "are trying to do. Word it like the title of a guide. A draft answer is given."
        ),
        data={
            "question": clues.question,
            "actions": _actions(clues),
            "screens": list(map(outline_of, clues.screens)),
            "draft": infer(clues).model_dump(),
        },
        answer_type=Intent,
    )


def outline_of(screen: Screen) -> dict[str, object]:
    """Return a screen's title and labels for a prompt, without values or the contents of table rows."""
    labels = dict.fromkeys(shorten(each.label, 60) for each in screen.elements if each.label and not each.row)
    return {"title": screen.title, "labels": list(labels)[:LABELS_SHOWN]}


def _actions(clues: Clues) -> list[str]:
    summaries = (wording.summary(event, Screen()) for event in clues.events[-limits.RECENT_ACTIONS :])
    return [shorten(each, 200) for each in summaries]


def _page_names(clues: Clues) -> list[str]:
    screens = [*(Screen(url=event.url, title=event.title) for event in clues.events), *clues.screens]
    names = (wording.screen_label(each) if each.url else _largest_text(each) for each in screens)
    return list(filter(None, names))


def _largest_text(screen: Screen) -> str:
    texts = screen.with_role("heading") or screen.elements
    return max(texts, key=lambda each: each.rect_px[3] if each.rect_px else 0).label if texts else ""


def _category(terms: Iterable[str]) -> Category:
    return next((name for term in terms for name, own in CATEGORIES.items() if term in own), "other")
