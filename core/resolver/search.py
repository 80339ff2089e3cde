"""The resolver's entry point: finding a target on a live screen, or reporting it ambiguous or missing."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from core.documents import memoized
from core.language.meaning import Relation
from core.language.vocabulary import WRITE_ACTIONS
from core.messages import all_of, say, say_count, sentences
from core.resolver import signals, translation
from core.resolver.context import Clue, StepContext, find_clues
from core.resolver.drift import describe_drift
from core.resolver.element_table import ElementTable, table_of
from core.resolver.features import Features
from core.resolver.labels import same_as_read
from core.resolver.markup import find_by_markup
from core.resolver.ranking import CANDIDATES, Match, rank
from core.resolver.relabelling import describe_relabelling
from core.resolver.results import (
    PLAUSIBLE,
    SURE,
    SURE_FOR_A_WRITE,
    Candidate,
    Caution,
    Resolution,
    target_name,
)
from core.resolver.scoring import Comparison
from core.resolver.shapes import rank_shapes
from core.resolver.signals import Pair
from core.resolver.stages import stages_of
from core.resolver.twins import are_twins
from core.resolver.vetoes import ANOTHER_LABEL
from core.screen.elements import Element, Screen
from core.screen.targets import Method, Target

# A candidate with less confidence than this is not offered to a person.
NEGLIGIBLE = 0.03
# The confidence in a translated control with the recorded markup. One that may write is offered to a person
# if only its order tells it from others.
BY_MARKUP, BY_ORDER_ALONE = 0.95, 0.6
# A clue from the step's context multiplies a control's odds by this. It gives a control that nothing else
# speaks for enough to be offered to a person, and a link to the step's own page enough to be found.
CLUE_FACTOR, BY_CLUE_ALONE, BY_DESTINATION = 4, 0.5, 0.88
_DOM_AGREEMENTS = {signals.SIGNALS[each] for each in (*signals.IDENTIFYING, signals.style, signals.selector)}


def find_element(
    target: Target,
    screen: Screen,
    *,
    others: Sequence[Target] = (),
    careful: bool = False,
    context: StepContext | None = None,
) -> Resolution:
    """Find the target, or one of its alternatives, among the screen's elements.

    `others` are other steps' targets: an element that clearly matches one of them is not this target.
    `careful` is for a step that may write. Without it, a label such as "Delete" still adds some caution.
    `context` is consulted only if the target's own description does not find it.
    """
    caution = Caution.STRICT if careful else Caution.WARY if suggests_write(target) else Caution.USUAL
    answers = []
    for variant in (target, *(target.alternatives or ())):
        answers.append(answer := _first_found(variant, screen, others, caution))
        if answer.status == "found" and not answer.changes:
            return answer
    found = sorted((each for each in answers if each.status == "found"), key=lambda each: -each.confidence)
    firsts = {each.index: each.candidates[0] for each in reversed(found)}
    if len(firsts) > 1:
        shared = [
            each.replace(confidence=round(each.confidence / len(firsts), 3)) for each in firsts.values()
        ]
        shared.sort(key=lambda each: -each.confidence)
        return _answer(target, screen, found[0].method, shared, caution)
    if found:
        return found[0]
    failure = _best_failure(answers)
    if context is None or target.element is None or translation.is_translated(target, screen):
        return failure
    clues = find_clues(target, context, screen, lambda each: find_element(each, screen).index)
    followed = (_follow(clue, failure, target, screen, others, caution) for clue in clues)
    return next(filter(None, followed), failure)


@memoized
def suggests_write(target: Target) -> bool:
    """Whether the target's label or icon suggests that it saves, sends or deletes. This only adds caution."""
    element = target.element or (target.ocr and Element(name=target.ocr.text))
    if not element:
        return False
    features = _own_features(target) if target.element else Features(element, None)
    said = features.label.meant if features.label else features.icon
    is_an_action = features.kind not in ("field", "choice", "text")
    return is_an_action and len(said) <= 6 and not said.isdisjoint(WRITE_ACTIONS)


def same_wording(old: Target, new: Target) -> bool:
    """Whether their labels, tooltips and icons differ in nothing but case, counts and punctuation."""
    pair = Pair(*(Features(each.control, each.provenance) for each in (old, new)))
    return describe_relabelling(pair, is_identified=False) is None


def _first_found(target: Target, screen: Screen, others: Sequence[Target], caution: Caution) -> Resolution:
    answers = []
    for answer in _attempts(target, screen, others, caution):
        if answer.status == "found":
            return answer
        answers.append(answer)
    return _best_failure(answers) if answers else _answer(target, screen, None, [], caution)


def _follow(
    clue: Clue,
    failure: Resolution,
    target: Target,
    screen: Screen,
    others: Sequence[Target],
    caution: Caution,
) -> Resolution | None:
    """Raise the confidence of the one control that the clue leaves. A vetoed one is at most offered."""
    known = {each.index: each for each in failure.candidates if each.confidence >= NEGLIGIBLE}
    indices = [at for at in clue.indices if at in known] or clue.indices
    if len(indices) != 1:
        return None
    own, (index,) = _own_features(target), indices
    live = {at: table_of(screen).features(at) for at in (index, *known)}
    comparison = Comparison(own, [[each] for each in live.values()])
    vetoes, pair = comparison.vetoes(0, caution), comparison.pairs[0]
    is_another = any(
        Pair(each, pair.new).relation == Relation.SAME != pair.relation for each in _competitors(own, others)
    )
    if is_another or any(each.is_final for each in vetoes):
        return None
    before = known[index].confidence if index in known else 0
    confidence = CLUE_FACTOR * before / (1 + (CLUE_FACTOR - 1) * before)
    if clue.excuses_label and not caution and set(vetoes) <= {ANOTHER_LABEL}:
        confidence = max(confidence, BY_DESTINATION)
    else:
        confidence = max(before if vetoes else confidence, BY_CLUE_ALONE)
    rest = [
        each.replace(confidence=round(each.confidence * (1 - confidence) / (1 - before), 3))
        for each in known.values()
        if each.index != index
    ]
    best = Candidate(index=index, confidence=round(confidence, 3), reason=clue.reason)
    answer = _answer(target, screen, "dom", [best, *rest], caution)
    return answer.replace(changes=describe_drift(pair)) if answer.status == "found" else answer


def _best_failure(answers: list[Resolution]) -> Resolution:
    return min(answers, key=lambda each: (each.status == "missing", not each.candidates))


def _attempts(
    target: Target, screen: Screen, others: Sequence[Target], caution: Caution
) -> Iterator[Resolution]:
    is_translated = translation.is_translated(target, screen)
    if is_translated and (match := find_by_markup(target, screen)):
        is_doubted = match.is_by_order and caution == Caution.STRICT
        reason = (
            say("It has the same markup and order.") if match.is_by_order else say("It has the same markup.")
        )
        confidence = BY_ORDER_ALONE if is_doubted else BY_MARKUP
        found = Candidate(index=screen.elements.index(match.element), confidence=confidence, reason=reason)
        yield _answer(target, screen, "dom", [found], caution)
    for method, recorded, indices in stages_of(target, screen.elements, is_strict=caution == Caution.STRICT):
        features = _stage_features(target, method, recorded)
        table = table_of(screen)
        if len(indices) < len(screen.elements):
            table = ElementTable([screen.elements[index] for index in indices], screen.provenance)
        competitors = list if method == "ocr" else partial(_competitors, features, others)
        matches = rank(features, table, competitors, caution, is_translated=is_translated)
        candidates = [
            Candidate(index=indices[each.index], confidence=round(each.chance, 3), reason=_reason(each))
            for each in matches
        ]
        if method == "dom" and target.a11y and matches and _DOM_AGREEMENTS.isdisjoint(matches[0].agreements):
            method = "a11y"
        if method == "ocr" and caution == Caution.STRICT:
            candidates = _discount_pixel_matches(target, screen, candidates, recorded.label)
        answer = _answer(target, screen, method, candidates, caution)
        if answer.status == "found" and method != "ocr":
            # Another language changes every label, size and position, and is no drift.
            is_same = matches[0].pair.is_translated
            answer = answer.replace(changes=[] if is_same else describe_drift(matches[0].pair))
        yield answer
    if target.vision:
        shapes = rank_shapes(target, screen.elements, screen.provenance)
        if caution == Caution.STRICT:
            shapes = _discount_pixel_matches(target, screen, shapes, "")
        yield _answer(target, screen, "vision", shapes[:CANDIDATES], caution)


def _discount_pixel_matches(
    target: Target, screen: Screen, candidates: list[Candidate], read: str
) -> list[Candidate]:
    """Halve the confidence of OCR or vision matches that cannot prove the label or rule out a twin."""
    own = _own_features(target)
    has_twins = any(are_twins(own, each) for each in own.lookalikes or ())
    is_its_label = bool(read) and (target.anchor_is_label or same_as_read(read, target.label))
    hides_its_label = own.label and own.kind in ("press", "") and not is_its_label
    # OCR must not overrule an earlier stage about a control that the page describes.
    overrules = own.label and own.kind == "press" and not same_as_read(read, target.label)
    return [
        each.replace(confidence=round(each.confidence / 2, 3))
        if has_twins or hides_its_label or (overrules and screen.elements[each.index].role)
        else each
        for each in candidates
    ]


def _stage_features(target: Target, method: Method, recorded: Element) -> Features:
    if recorded is target.element:
        return _own_features(target)
    features = _recorded_features(recorded, target, None if method == "ocr" else target.lookalikes)
    features.is_from_ocr = method == "ocr"
    return features


@memoized
def _own_features(target: Target) -> Features:
    return _recorded_features(target.control, target, target.lookalikes)


@memoized
def _competitor_features(target: Target) -> Features:
    return Features(target.control, target.provenance)


def _recorded_features(recorded: Element, target: Target, lookalikes: list[Element] | None) -> Features:
    """Return the recorded element's features. It and its lookalikes each get the others as lookalikes."""
    own, *_ = everyone = [Features(each, target.provenance) for each in (recorded, *(lookalikes or ()))]
    for one in everyone if lookalikes is not None else ():
        one.lookalikes = [each for each in everyone if each is not one]
    return own


def _competitors(own: Features, others: Sequence[Target]) -> list[Features]:
    """Return the lookalikes and the clearly different `others`. Two steps may well share one control."""
    recorded = [_competitor_features(each) for each in others if each.element]
    distinct = [each for each in recorded if _are_distinct(Pair(own, each))]
    competitors = [*(own.lookalikes or ()), *distinct]
    elsewhere = (each for each in competitors if not Pair(own, each).has_the_same_address)
    return [
        each
        for each in elsewhere
        if not own.plain_submission or each.plain_submission != own.plain_submission
    ]


def _are_distinct(pair: Pair) -> bool:
    names = [signals.identifier(pair), signals.field_name(pair), signals.test_id(pair)]
    if 1 in names and 0 not in names:
        return False
    return 0 in names or pair.is_at_least(Relation.RENUMBERED) == 0 or signals.dialog(pair) == 0


def _answer(
    target: Target, screen: Screen, method: Method | None, candidates: list[Candidate], caution: Caution
) -> Resolution:
    name, confidence = target_name(target), candidates[0].confidence if candidates else 0
    if confidence >= (SURE_FOR_A_WRITE if caution else SURE):
        best = candidates[0]
        return Resolution(
            status="found",
            index=best.index,
            rect_px=screen.elements[best.index].rect_px,
            confidence=confidence,
            method=method,
            candidates=candidates,
            reason=say("Found {name}. {reason}", name=name, reason=best.reason),
        )
    if sum(each.confidence for each in candidates) < PLAUSIBLE:
        reason = say("Nothing on the page looks like {name}.", name=name)
        return Resolution(status="missing", confidence=confidence, candidates=candidates, reason=reason)
    likely = [each for each in candidates if each.confidence >= NEGLIGIBLE]
    reason = (
        say_count(
            "{count} control looks like {name}.", "{count} controls look like {name}.", len(likely), name=name
        )
        if likely[1:]
        else say("One control is partly like {name}.", name=name)
    )
    return Resolution(
        status="ambiguous", confidence=confidence, method=method, candidates=likely, reason=reason
    )


def _reason(match: Match) -> str:
    return _describe_match(tuple(match.agreements), match.veto.reason if match.veto else None)


# Cached, because every candidate gets a reason and few of them differ.
@lru_cache(maxsize=4096)
def _describe_match(agreements: tuple[str, ...], veto: str | None) -> str:
    same = say("It has the same {features}.", features=all_of(agreements))
    return sentences(same if agreements else say("It is loosely alike."), veto)
