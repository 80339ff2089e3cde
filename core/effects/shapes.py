"""Comparing the shapes of two JSON answers, to tell a failure from a mere change in the record's data."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal

from core.screen.effects import ValueKind

Shape = Mapping[str, ValueKind]
Difference = Literal["refusal", "other"]

# An object with at most this many keys is an envelope, which reports a status. A larger one is a record.
ENVELOPE_KEYS = 5
# Usual keys for a list of errors. They only add caution.
ERROR_KEYS = re.compile(r"(?:^|[._-]|(?<=[a-z])(?=[A-Z]))(?i:err|errors?|exceptions?|failures?|faults?)$")


def difference(recorded: Shape, live: Shape) -> Difference | None:
    """Return `refusal` if the live answer says no where the recorded one said yes.

    Return `other` for any other difference that is not just the record's data.
    """
    is_reworded = any(_is_a_word(kind) and live.get(key) != kind for key, kind in recorded.items())
    recorded, live = _without_checksums(recorded), _without_checksums(live)
    changed = [key for key in {**recorded, **live} if recorded.get(key) != live.get(key)]
    is_affirmed = any(live.get(key) == recorded[key] == "true" for key in _siblings("", recorded))
    flipped = [key for key in changed if (recorded.get(key), live.get(key)) == ("true", "false")]
    errors = [key for key in changed if _is_an_error(key, live)]
    if any("." not in key and _is_in_an_envelope(key, live) for key in (*flipped, *errors)):
        # An answer that still has a true flag, or has data, may mean a partial save.
        return "other" if is_affirmed or _has_data(live, recorded) else "refusal"
    is_unlike = errors or any(_matters(key, recorded, live, is_affirmed=is_affirmed) for key in changed)
    # In an answer with an id, a status word is the record's state and not the request's.
    has_another_status = is_reworded and not (is_affirmed or live.get("id") == "filled")
    return "other" if is_unlike or has_another_status else None


def common_part(shape: Shape, others: Sequence[Shape]) -> dict[str, ValueKind]:
    """Return what several answers to one request agree on. Whatever differs is the record's data."""
    plain = list(map(_without_checksums, others))
    return {
        key: shape[key] if all(each.get(key) == shape[key] for each in others) else kind
        for key, kind in _without_checksums(shape).items()
        if all(each.get(key) == kind for each in plain)
    }


def in_any_language(shape: Shape) -> dict[str, ValueKind]:
    return {key: "filled" if kind.startswith("text-") else kind for key, kind in shape.items()}


def _without_checksums(shape: Shape) -> Shape:
    return {key: "filled" if _is_a_word(kind) else kind for key, kind in shape.items()}


def looks_like_a_refusal(live: Shape) -> bool:
    """Whether an answer looks like an error, for use when there is no recorded one to compare it with."""
    kinds = [live[key] for key in _siblings("", live)]
    says_no = len(kinds) <= ENVELOPE_KEYS and "false" in kinds and "true" not in kinds
    return says_no or any(_is_an_error(key, live) for key in live)


def _is_a_word(kind: ValueKind) -> bool:
    return kind.startswith(("word-", "text-"))


def _is_an_error(key: str, shape: Shape) -> bool:
    kind = shape.get(key)
    return kind == "error" or (kind in ("filled", "true") and bool(ERROR_KEYS.search(key)))


def _has_data(live: Shape, recorded: Shape) -> bool:
    """Whether the answer is a small record whose flag differs, such as {"id": 7, "done": false}."""
    kept = [key for key in _siblings("", recorded) if recorded[key] == live.get(key) == "filled"]
    return bool(kept) and not any(_is_an_error(key, live) for key in live)


def _matters(key: str, recorded: Shape, live: Shape, *, is_affirmed: bool) -> bool:
    then, now = recorded.get(key), live.get(key)
    outer = key.rpartition(".")[0]
    if {then, now} == {"true", "false"}:
        return not outer or _is_in_an_envelope(key, recorded)
    if outer:
        # {"createOrder": {"order": null, "problems": […]}} has lost what was created, and kept nothing.
        is_bare = not any(recorded[each] == live.get(each) == "filled" for each in _siblings(outer, recorded))
        return then == "filled" and now == "empty" and is_bare
    if not _is_in_an_envelope(key, recorded):
        # A record may lack a few optional keys, and gain some in a new release.
        lost = [each for each in _siblings("", recorded) if each not in live]
        return 2 * len(lost) > len(_siblings("", recorded))
    is_a_count = {then, now} == {"zero", "filled"} and then == "zero" and is_affirmed
    return not (is_a_count or (then is None and now in ("empty", "zero", "true")))


def _is_in_an_envelope(key: str, shape: Shape) -> bool:
    return len(_siblings(key.rpartition(".")[0], shape)) <= ENVELOPE_KEYS


def _siblings(outer: str, shape: Shape) -> list[str]:
    return [key for key in shape if key.rpartition(".")[0] == outer]
