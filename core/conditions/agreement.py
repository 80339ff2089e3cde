"""Learning the conditions that held in every example of a step. More examples remove more coincidences."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import reduce

from rapidfuzz.distance import LCSseq

from core.conditions.evaluation import validate_precondition
from core.conditions.learning import (
    Example,
    fallback_conditions,
    learn_preconditions,
    learn_success,
    stable_address,
)
from core.conditions.types import Condition, ElementValue, TextShown, UrlMatches

# With fewer letters left, a message would match almost anything.
LEAST_LETTERS = 3


def learn_common_preconditions(examples: Sequence[Example]) -> list[Condition]:
    """Return the first example's preconditions, widened or dropped until they hold in every example."""
    screens = [each.before.replace(url=stable_address(each.before, each)) for each in examples]

    def held(condition: Condition) -> bool:
        return all(validate_precondition(condition, screen).holds for screen in screens)

    own, *others = map(learn_preconditions, examples)
    return _keep_common(own, others, held)


def learn_common_success(examples: Sequence[Example]) -> list[Condition]:
    """Return success conditions that hold in every example that has a screen after the step."""
    complete = [each for each in examples if each.after]
    if len(complete) < 2:
        return learn_success((complete or examples)[0])
    learnt = list(map(learn_success, complete))

    def held(condition: Condition) -> bool:
        """Whether the step made the condition true each time. A field's value may have been there before."""
        test = Example.holds_after if isinstance(condition, ElementValue) else Example.becomes_true
        return all(
            condition in own or test(each, condition) for each, own in zip(complete, learnt, strict=True)
        )

    attempts = (_keep_common(each, learnt, held) for each in learnt)
    weaker = ([each] for each in fallback_conditions(complete[0]) if held(each))
    return next(filter(None, attempts), None) or next(weaker, [])


def _keep_common(
    own: list[Condition], all_learnt: Sequence[list[Condition]], held: Callable[[Condition], bool]
) -> list[Condition]:
    learnt = [condition for each in all_learnt for condition in each]
    found = (next(filter(held, _widenings(condition, learnt)), None) for condition in own)
    return [each for each in found if each]


def _widenings(condition: Condition, learnt: Sequence[Condition]) -> Iterator[Condition]:
    yield condition
    same_kind = (each for each in learnt if each.kind == condition.kind)
    patterns = [each.pattern for each in same_kind if isinstance(each, UrlMatches | TextShown)]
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
