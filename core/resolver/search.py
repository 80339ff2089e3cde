"""Finds a recorded target on a live screen, or says that it cannot."""

from collections.abc import Iterator, Sequence

from core.language.meaning import Relation
from core.language.vocabulary import CHANGING
from core.resolver import signals
from core.resolver.drift import changes_in
from core.resolver.features import Features
from core.resolver.labels import same_as_read
from core.resolver.ranking import CANDIDATES, Match, rank
from core.resolver.relabelling import relabelling
from core.resolver.results import PLAUSIBLE, SURE, SURE_OF_A_CHANGE, Candidate, Care, Resolution, called
from core.resolver.shapes import rank_shapes
from core.resolver.signals import Pair
from core.resolver.stages import stages_of
from core.resolver.translation import are_different_languages
from core.resolver.twins import are_twins
from core.screen.elements import Element, Screen
from core.screen.targets import Method, Target

# Not worth offering to a person beside a likelier one.
NEGLIGIBLE = 0.03
_OF_THE_DOM = {
    signals.SIGNALS[each]
    for each in (
        signals.identifier,
        signals.field_name,
        signals.test_id,
        signals.address,
        signals.style,
        signals.selector,
    )
}


def find_element(
    target: Target, screen: Screen, *, others: Sequence[Target] = (), careful: bool = False
) -> Resolution:
    """
    `others` are the targets of other steps. What is clearly one of them is not this one.

    `careful` is for a step that may write. Without it, a label such as "Delete" still adds some caution.
    """
    care = Care.STRICT if careful else Care.WARY if says_it_writes(target) else Care.USUAL
    answers = []
    for look in (target, *(target.alternatives or ())):
        answers.append(answer := _first_found(look, screen, others, care))
        if answer.status == "found" and not answer.changes:
            return answer
    found = sorted((each for each in answers if each.status == "found"), key=lambda each: -each.confidence)
    firsts = {each.index: each.candidates[0] for each in reversed(found)}
    if len(firsts) > 1:
        shared = [
            each.replace(confidence=round(each.confidence / len(firsts), 3)) for each in firsts.values()
        ]
        return _answer(
            target, screen, found[0].method, sorted(shared, key=lambda each: -each.confidence), care
        )
    return found[0] if found else _most_hopeful(answers)


def says_it_writes(target: Target) -> bool:
    """Whether its own words or its icon say that it saves, sends or deletes. This only adds caution."""
    element = target.element or (target.ocr and Element(name=target.ocr.text))
    if not element:
        return False
    traits = Features(element, None)
    said = traits.label.meant if traits.label else traits.icon
    return traits.kind not in ("field", "choice", "text") and len(said) <= 6 and not said.isdisjoint(CHANGING)


def says_the_same(old: Target, new: Target) -> bool:
    """Whether their labels, tooltips and icons differ in nothing but case, counts and punctuation."""
    pair = Pair(*(Features(each.control, each.provenance) for each in (old, new)))
    return relabelling(pair, is_identified=False) is None


def _first_found(target: Target, screen: Screen, others: Sequence[Target], care: Care) -> Resolution:
    answers = []
    for answer in _attempts(target, screen, others, care):
        if answer.status == "found":
            return answer
        answers.append(answer)
    return _most_hopeful(answers) if answers else _answer(target, screen, None, [], care)


def _most_hopeful(answers: list[Resolution]) -> Resolution:
    return min(answers, key=lambda each: (each.status == "missing", not each.candidates))


def _attempts(target: Target, screen: Screen, others: Sequence[Target], care: Care) -> Iterator[Resolution]:
    is_in_another_language = are_different_languages(target.language, screen.language)
    for method, recorded, indices in stages_of(target, screen.elements, is_strict=care == Care.STRICT):
        traits = _traits_of(recorded, target, None if method == "ocr" else target.lookalikes)
        traits.is_from_ocr = method == "ocr"
        is_all = len(indices) == len(screen.elements)
        elements = screen.elements if is_all else [screen.elements[index] for index in indices]
        rivals = [] if method == "ocr" else _rivals(traits, others)
        matches = rank(
            traits,
            elements,
            screen.provenance,
            rivals=rivals,
            care=care,
            is_in_another_language=is_in_another_language,
        )
        candidates = [
            Candidate(index=indices[each.index], confidence=round(each.chance, 3), reason=_reason(each))
            for each in matches
        ]
        if method == "dom" and target.a11y and matches and _OF_THE_DOM.isdisjoint(matches[0].agreements):
            method = "a11y"
        if method == "ocr" and care == Care.STRICT:
            candidates = _doubted_in_pixels(target, screen, candidates, recorded.label)
        answer = _answer(target, screen, method, candidates, care)
        if answer.status == "found" and method != "ocr":
            answer = answer.replace(changes=changes_in(matches[0].pair))
        yield answer
    if target.vision:
        shapes = rank_shapes(target, screen.elements, screen.provenance)
        if care == Care.STRICT:
            shapes = _doubted_in_pixels(target, screen, shapes, "")
        yield _answer(target, screen, "vision", shapes[:CANDIDATES], care)


def _doubted_in_pixels(
    target: Target, screen: Screen, candidates: list[Candidate], read: str
) -> list[Candidate]:
    """A shape, or the text beside a button, shows neither what the button says nor which twin it is."""
    own = _traits_of(target.control, target, target.lookalikes)
    has_twins = any(are_twins(own, each) for each in own.lookalikes or ())
    is_its_label = bool(read) and (target.anchor_is_label or same_as_read(read, target.label))
    hides_its_label = own.label and own.kind in ("press", "") and not is_its_label
    # A page that still describes the control has been asked about it already.
    overrules = own.label and own.kind == "press" and not same_as_read(read, target.label)
    return [
        each.replace(confidence=round(each.confidence / 2, 3))
        if has_twins or hides_its_label or (overrules and screen.elements[each.index].role)
        else each
        for each in candidates
    ]


def _traits_of(recorded: Element, target: Target, lookalikes: list[Element] | None) -> Features:
    """They were all seen together, so each knows the others."""
    own, *_ = everyone = [Features(each, target.provenance) for each in (recorded, *(lookalikes or ()))]
    for one in everyone if lookalikes is not None else ():
        one.lookalikes = [each for each in everyone if each is not one]
    return own


def _rivals(own: Features, others: Sequence[Target]) -> list[Features]:
    """A procedure may use one control twice, so another target is a rival only if it plainly is another."""
    recorded = [Features(each.element, each.provenance) for each in others if each.element]
    distinct = [each for each in recorded if _are_distinct(Pair(own, each))]
    rivals = [*(own.lookalikes or ()), *distinct]
    return [each for each in rivals if not Pair(own, each).leads_to_the_same]


def _are_distinct(pair: Pair) -> bool:
    names = [signals.identifier(pair), signals.field_name(pair), signals.test_id(pair)]
    if 1 in names and 0 not in names:
        return False
    return 0 in names or pair.is_at_least(Relation.RENUMBERED) == 0 or signals.dialog(pair) == 0


def _answer(
    target: Target, screen: Screen, method: Method | None, candidates: list[Candidate], care: Care
) -> Resolution:
    name, confidence = called(target), candidates[0].confidence if candidates else 0
    if confidence >= (SURE_OF_A_CHANGE if care else SURE):
        best = candidates[0]
        return Resolution(
            status="found",
            index=best.index,
            rect_px=screen.elements[best.index].rect_px,
            confidence=confidence,
            method=method,
            candidates=candidates,
            reason=f"Found {name}. {best.reason}",
        )
    if sum(each.confidence for each in candidates) < PLAUSIBLE:
        reason = f"Nothing on the page looks like {name}."
        return Resolution(status="missing", confidence=confidence, candidates=candidates, reason=reason)
    likely = [each for each in candidates if each.confidence >= NEGLIGIBLE]
    reason = (
        f"{len(likely)} controls look like {name}." if likely[1:] else f"One control is partly like {name}."
    )
    return Resolution(
        status="ambiguous", confidence=confidence, method=method, candidates=likely, reason=reason
    )


def _reason(match: Match) -> str:
    *most, last = match.agreements or [""]
    same = (
        f"It has the same {', '.join(most)}{' and ' if most else ''}{last}."
        if last
        else "It is loosely alike."
    )
    return f"{same} {match.objection.reason}" if match.objection else same
