"""Finds a recorded target on a live screen, or says that it cannot."""

from collections.abc import Iterator, Sequence
from typing import Literal

from core.documents import Document
from core.screen.elements import Element, Screen
from core.screen.geometry import Provenance, Rect, to_document
from core.screen.signals import SIGNALS
from core.screen.targets import Method, Target

FOUND = 0.65
FOUND_CAREFULLY = 0.7
PLAUSIBLE = 0.5
# How far the best candidate must be ahead of the next.
LEAD = 0.05
# Labels less alike than this name different things: "Log in" and "Log out" reach 0.69.
SAME_LABEL = 0.88
SHORTLIST = 5

Evidence = dict[str, float]
Status = Literal["found", "ambiguous", "missing"]


class Candidate(Document):
    index: int
    confidence: float


class Resolution(Document):
    status: Status
    index: int | None = None
    """Into the screen's elements. None unless found."""
    rect_px: Rect | None = None
    confidence: float = 0
    method: Method | None = None
    candidates: list[Candidate] = []
    reason: str
    changes: list[str] = []
    """How what was found differs from the target. Empty unless weaker evidence had to find it."""


def find_element(
    target: Target, screen: Screen, *, others: Sequence[Target] = (), careful: bool = False
) -> Resolution:
    """
    `others` are the procedure's other targets on this page.

    `careful` is for a step that changes or deletes data.
    """
    answers = [_find(each, screen, careful) for each in (target, *(target.alternatives or ()))]
    return min(answers, key=lambda each: (each.status != "found", bool(each.changes), -each.confidence))


def _find(target: Target, screen: Screen, careful: bool) -> Resolution:
    """Try each part of the bundle in turn. The first that finds the control answers."""
    live = [_in_document(element, screen.provenance) for element in screen.elements]
    doubt = Resolution(status="missing", reason=f"Nothing on the page looks like {called(target)}.")
    for method, recorded in _descriptions(target):
        scores = [_score(_in_document(recorded, target.provenance), element) for element in live]
        ranked = sorted(range(len(live)), key=lambda index: -scores[index][0])[:SHORTLIST]
        candidates = [
            Candidate(index=i, confidence=scores[i][0]) for i in ranked if scores[i][0] >= PLAUSIBLE
        ]
        if not candidates:
            continue
        best = candidates[0]
        rivals = [each for each in candidates[1:] if best.confidence - each.confidence < LEAD]
        if SAME_LABEL <= scores[best.index][1].get("label", 1) < 1:
            # A number may be a counter. Among "Invoice 1" and "Invoice 2" it is what tells them apart.
            rivals = [
                each for each in candidates[1:] if scores[each.index][1].get("label", 0) >= SAME_LABEL
            ] or rivals
        if best.confidence >= (FOUND_CAREFULLY if careful else FOUND) and not rivals:
            agreed = ", ".join(name for name, score in scores[best.index][1].items() if score >= SAME_LABEL)
            return Resolution(
                status="found",
                index=best.index,
                rect_px=screen.elements[best.index].rect_px,
                confidence=best.confidence,
                method=method,
                candidates=candidates,
                reason=f"Found {called(target)} by its {agreed}.",
                changes=[
                    f"Its {name} has changed."
                    for name in ("label", "role", "identifier", "address", "dialog", "landmark")
                    if scores[best.index][1].get(name, 1) < SAME_LABEL
                ],
            )
        if doubt.status == "missing":
            alike = f"{len(rivals) + 1} controls look like" if rivals else "One control is only partly like"
            doubt = Resolution(
                status="ambiguous",
                confidence=best.confidence,
                method=method,
                candidates=candidates,
                reason=f"{alike} {called(target)}.",
            )
    return doubt


def called(target: Target | None) -> str:
    return f"“{target.label}”" if target and target.label else "the control"


def _descriptions(target: Target) -> Iterator[tuple[Method, Element]]:
    if target.dom:
        yield "dom", target.dom
    if target.a11y:
        yield "a11y", target.a11y
    if target.ocr:
        yield "ocr", Element(name=target.ocr.text, rect_px=target.ocr.rect_px)


def _in_document(element: Element, provenance: Provenance | None) -> Element:
    """Positions are compared within the page, wherever the window stands."""
    if provenance is None or element.rect_px is None:
        return element
    return element.but(rect_px=to_document(element.rect_px, provenance))


def _score(recorded: Element, live: Element) -> tuple[float, Evidence]:
    evidence: Evidence = {}
    total = weights = 0.0
    for signal in SIGNALS:
        if (score := signal.compare(recorded, live)) is not None:
            evidence[signal.name] = score
            total += signal.weight * score
            weights += signal.weight
    return round(min(total / weights if weights else 0, _ceiling(evidence)), 3), evidence


def _ceiling(evidence: Evidence) -> float:
    """Some disagreements outweigh any amount of likeness: a neighbour shares nearly everything else."""
    if evidence.get("role") == 0 or evidence.get("row") == 0:
        return 0
    if evidence.get("label", 1) < SAME_LABEL:
        same_purpose = evidence.get("identifier") == 1 or evidence.get("address") == 1
        return PLAUSIBLE if same_purpose else 0
    if evidence.get("dialog", 1) < PLAUSIBLE:
        return PLAUSIBLE
    if not evidence.keys() & {"label", "identifier", "address", "structure"}:
        return PLAUSIBLE
    return 1
