"""The checks that held in every performance of a step. More performances weed out more coincidences."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import reduce

from rapidfuzz.distance import LCSseq

from core.conditions.evaluation import validate_precondition
from core.conditions.learning import Example, address_of, learn_preconditions, learn_success, other_signs
from core.conditions.types import Condition, ElementValue, TextShown, UrlMatches

# With fewer letters left, a message would match almost anything.
LEAST_LETTERS = 3


def agreed_preconditions(examples: Sequence[Example]) -> list[Condition]:
    """The first example leads."""
    screens = [each.before.replace(url=address_of(each.before, each)) for each in examples]

    def held(condition: Condition) -> bool:
        return all(validate_precondition(condition, screen).holds for screen in screens)

    own, *others = map(learn_preconditions, examples)
    return _agreed(own, others, held)


def agreed_success(examples: Sequence[Example]) -> list[Condition]:
    """A performance whose outcome was not recorded has no say."""
    witnesses = [each for each in examples if each.after]
    if len(witnesses) < 2:
        return learn_success((witnesses or examples)[0])
    learnt = list(map(learn_success, witnesses))

    def held(condition: Condition) -> bool:
        """What was already true before the step proves nothing, unless it is what the step enters."""
        test = Example.holds_after if isinstance(condition, ElementValue) else Example.shows_the_effect
        return all(
            condition in own or test(each, condition) for each, own in zip(witnesses, learnt, strict=True)
        )

    attempts = (_agreed(each, learnt, held) for each in learnt)
    weaker = ([each] for each in other_signs(witnesses[0]) if held(each))
    return next(filter(None, attempts), None) or next(weaker, [])


def _agreed(
    own: list[Condition], all_learnt: Sequence[list[Condition]], held: Callable[[Condition], bool]
) -> list[Condition]:
    learnt = [condition for each in all_learnt for condition in each]
    found = (next(filter(held, _ever_wider(condition, learnt)), None) for condition in own)
    return [each for each in found if each]


def _ever_wider(condition: Condition, learnt: Sequence[Condition]) -> Iterator[Condition]:
    yield condition
    patterns = [
        each.pattern
        for each in learnt
        if isinstance(each, UrlMatches | TextShown) and each.kind == condition.kind
    ]
    match condition:
        case ElementValue():
            yield condition.replace(equals=None)
        case UrlMatches(pattern=pattern):
            yield UrlMatches(pattern=reduce(_common_address, patterns, pattern))
        case TextShown(pattern=pattern):
            common = reduce(_common_text, patterns, pattern)
            if len(re.findall(r"\w", common)) >= LEAST_LETTERS:
                yield TextShown(pattern=common)


def _common_address(one: str, other: str) -> str:
    (path, mark, query), theirs = one.partition("?"), other.partition("?")
    ours, parts = path.split("/"), theirs[0].split("/")
    if len(ours) != len(parts):
        return one
    path = "/".join(a if a == b else "*" for a, b in zip(ours, parts, strict=True))
    return path + mark + (query if query == theirs[2] else query.partition("=")[0])


def _common_text(one: str, other: str) -> str:
    ours, theirs = (re.findall(r"\w+|\W", each) for each in (one, other))
    pieces = (
        "".join(ours[each.src_start : each.src_end]) if each.tag == "equal" else "*"
        for each in LCSseq.opcodes(ours, theirs)
    )
    return re.sub(r"\*[\s*]*\*", "*", "".join(pieces))
