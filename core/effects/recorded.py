"""The effects that a step is expected to have, learnt from its recordings or from a verified run."""

import re
from collections.abc import Iterable, Iterator, Sequence

from core.conditions.learning import Example
from core.conditions.screen_diff import compare_screens
from core.documents import Document
from core.effects.shapes import common_part, in_any_language
from core.language.text import mentions, text_pattern
from core.resolver.columns import in_column_of, ticked_beside
from core.screen.effects import Effect, Effects, NativeDialog
from core.screen.elements import FIELD_ROLES, Element, Screen
from core.screen.urls import ANY_ID, url_pattern, without_number


class StepEffects(Document):
    requests: Effects | None = None
    """None until the step has been observed. An empty list means that it sent nothing."""
    optional: list[int] = []
    """The indices of those `requests` that some recordings did not send."""
    dialog: NativeDialog | None = None
    alerts: list[Element] | None = None
    """The messages that looked like errors although this write worked: their patterns and classes."""
    removes_row: bool = False
    closes_form: bool = False
    reads_back: bool = False
    """This write's result page showed what the steps marked `is_shown_later` had entered."""
    is_shown_later: bool = False
    removes_record: bool = False
    """This write's result page was the list, without the row of the last step marked `is_gone_later`."""
    is_gone_later: bool = False
    is_first_tick: bool = False
    """The step ticked a box in a list in which no other was ticked."""
    is_summarised: bool = False
    """The value that the step entered appeared as text on the page that sent the next write."""

    @property
    def is_observed(self) -> bool:
        return self.requests is not None

    @property
    def expected(self) -> list[Effect]:
        """The requests that have to be sent and answered for the step to count as done."""
        direct = [
            each
            for at, each in enumerate(self.requests or ())
            if each.is_direct and not (each.is_repeat or (each.status or 0) >= 400 or at in self.optional)
        ]
        writes = [each for each in direct if each.writes]
        return writes or [each for each in direct if each.content == "file"]

    @property
    def in_any_language(self) -> "StepEffects":
        """These effects without the checksums of sentences, which change with the page's language."""
        return self.replace(
            requests=self.requests
            and [each.replace(shape=each.shape and in_any_language(each.shape)) for each in self.requests]
        )

    @property
    def opens_a_dialog(self) -> bool:
        """Whether a native dialog opened. Effects learnt from a run have it only in `requests`."""
        return self.dialog is not None or any(each.kind == "dialog" for each in self.requests or ())

    @property
    def asks_first(self) -> bool:
        return self.opens_a_dialog and not (self.dialog and self.dialog.kind == "alert")

    @property
    def saves_on_leaving(self) -> bool:
        return any(each.trigger == "leaving" for each in self.expected)


def learn_effects(steps: Sequence[Sequence[Example]]) -> list[StepEffects]:
    """Learn the effects of each of a task's steps from that step's examples."""
    learnt = list(map(_merge_effects, steps))
    for at, examples in enumerate(steps):
        if any(_posts_its_form(examples[0], later[0]) for later in steps[at + 1 :]):
            # What the field sends by itself is only a draft or a preview, which may not come every time.
            learnt[at] = learnt[at].replace(optional=list(range(len(learnt[at].requests or ()))))
    unsent: list[int] = []
    for at, examples in enumerate(steps):
        if examples[0].event.type in ("input", "paste"):
            unsent.append(at)
            continue
        shown = [each for each in unsent if _is_shown_after(steps[each], examples)]
        if shown and any(each.writes for each in learnt[at].expected):
            learnt[at], unsent = learnt[at].replace(reads_back=True), []
            for each in shown:
                learnt[each] = learnt[each].replace(is_shown_later=True)
    for entry in _summarised_steps(steps, learnt):
        learnt[entry] = learnt[entry].replace(is_summarised=True)
    for listed, write in _deletions(steps, learnt):
        learnt[listed] = learnt[listed].replace(is_gone_later=True)
        learnt[write] = learnt[write].replace(removes_record=True)
    return learnt


def _posts_its_form(entry: Example, later: Example) -> bool:
    """Whether the later step posts, as a page, the form in which this step typed."""
    field, button = entry.event.element, later.event.element
    if not (
        field and button and entry.event.type == "input" and entry.before.document == later.before.document
    ):
        return False
    form = re.match(r".*/form\[\d+\]/", button.xpath or "")
    is_posted = any(each.writes and each.kind == "page" for each in later.event.effects or ())
    return is_posted and form is not None and (field.xpath or "").startswith(form[0])


def _summarised_steps(steps: Sequence[Sequence[Example]], learnt: Sequence[StepEffects]) -> Iterator[int]:
    """Yield the steps whose value a later page, such as a wizard's last, showed as text, not as a field."""
    for at, entries in enumerate(steps):
        write = next((steps[each] for each in range(at, len(steps)) if learnt[each].expected), entries)
        if write is not entries and all(map(_is_summarised, entries, write)):
            yield at


def _is_summarised(entry: Example, write: Example) -> bool:
    field, key = entry.event.element, entry.event.id or ""
    if not (field and entry.after) or field.role == "searchbox" or field.landmark == "search":
        return False
    is_gone = all(each.label != field.label for each in write.before.with_role(*FIELD_ROLES))
    return is_gone and (write.before.shows or {}).get(key, 0) > (entry.after.shows or {}).get(key, 0)


def _deletions(steps: Sequence[Sequence[Example]], learnt: Sequence[StepEffects]) -> list[tuple[int, int]]:
    """Pair each step in a list's row with the write after which the list lacked that row."""
    found, listed = [], None
    for at, examples in enumerate(steps):
        if examples[0].event.type in ("input", "paste"):
            listed = None  # Whether the row leaves the list may depend on what is typed.
        elif all(each.event.element and each.event.element.row for each in examples):
            listed = at
        if listed is not None and any(each.writes for each in learnt[at].expected):
            pairs = zip(steps[listed], examples, strict=False)
            if all(_is_listed_without(opening, write.after) for opening, write in pairs):
                found.append((listed, at))
                listed = None
    return found


def _is_listed_without(opening: Example, after: Screen | None) -> bool:
    """Whether `after` is the same list without the row. An edited row still has its name or its link."""
    own = opening.event.element
    if not (own and after and url_pattern(after.url) == url_pattern(opening.before.url)):
        return False
    screens = opening.before, after
    before, left = ({each.row for each in in_column_of(own, screen) if each.row} for screen in screens)
    namesakes = [
        [each for each in screen.with_role(own.role or "") if each.row and each.label == own.label]
        for screen in screens
    ]
    keeps_its_label = len(namesakes[0]) == 1 and bool(namesakes[1])
    is_named = any(mentions(each, own.row or "") for each in left - before) or own.row in left
    # If a search had left only this record, the list is known by its fields.
    then, now = (
        {each.label for each in screen.with_role(*FIELD_ROLES) if not each.row} for screen in screens
    )
    is_emptied = before == {own.row} and not left and bool(then) and then <= now
    return (is_emptied or not before.isdisjoint(left)) and not (is_named or keeps_its_label)


def _is_shown_after(entries: Sequence[Example], writes: Sequence[Example]) -> bool:
    """Whether, in every example of the write, the typed text was on the page more often afterwards."""
    ids = [each.event.id or "" for each in entries]

    def count(screen: Screen | None) -> int:
        return sum((screen.shows or {}).get(each, 0) for each in ids) if screen else 0

    return all(count(each.after) > count(each.before) for each in writes)


def _merge_effects(examples: Sequence[Example]) -> StepEffects:
    """Return the effects of a step's first example, without requiring what its other examples contradict."""
    known = [each for each in examples if each.event.effects is not None]
    observed = [generalise_effects(each.event.effects, each.path_values) for each in known]
    requests, others = (observed[0], observed[1:]) if observed else (None, [])
    return StepEffects(
        requests=requests and [_keep_common_shape(each, others) for each in requests],
        optional=[
            at
            for at, each in enumerate(requests or ())
            if not all(_same_request_in(each, own) for own in others)
        ],
        dialog=(dialog := examples[0].event.native_dialog) and dialog.replace(answer=None),
        alerts=_alerts_after_success(examples[0]) or None,
        removes_row=any(map(_removes_its_row, examples)),
        closes_form=all(map(_closes_its_form, examples)),
        is_first_tick=all(map(_is_first_tick, examples)),
    )


def generalise_effects(effects: Iterable[Effect] | None, values: Iterable[str]) -> list[Effect]:
    """Replace with `*` each part of an address that spells one of `values`, which name one record."""
    names = list(values)
    return [
        each.replace(
            pattern=url_pattern(each.pattern, names),
            redirect=each.redirect and url_pattern(each.redirect, names),
        )
        for each in effects or ()
    ]


def is_same_request(one: Effect, other: Effect) -> bool:
    return one.is_request and one.method == other.method and is_same_path(one.pattern, other.pattern)


def is_same_path(one: str | None, other: str | None) -> bool:
    if one is None or other is None:
        return one == other
    ours, theirs = one.casefold().split("/"), other.casefold().split("/")
    return len(ours) == len(theirs) and all(map(_is_same_part, ours, theirs))


def _is_same_part(one: str, other: str) -> bool:
    """Whether two path segments match. `*` matches anything, but `{id}` does not match `new`."""
    stems = without_number(one), without_number(other)
    # `/case100` is taken for an id as a whole, and `/case99` is not.
    ids = stems if ANY_ID in (one, other) else (one, other)
    return stems[0] == stems[1] or "*" in stems or all(ANY_ID in each for each in ids)


def _same_request_in(effect: Effect, among: Sequence[Effect]) -> Effect | None:
    return next((each for each in among if is_same_request(effect, each)), None)


def _keep_common_shape(effect: Effect, others: Sequence[Sequence[Effect]]) -> Effect:
    """Drop the keys of the answer that differed between examples, since they are the record's data."""
    shapes = [
        twin.shape for each in others if (twin := _same_request_in(effect, each)) and twin.shape is not None
    ]
    return effect if effect.shape is None else effect.replace(shape=common_part(effect.shape, shapes))


def _alerts_after_success(example: Example) -> list[Element]:
    """Return the messages that are styled as errors on the page to which an accepted write led on."""
    writes = [each for each in example.event.effects or () if each.writes]
    if not (example.after and writes and all(each.redirect and not each.has_failed for each in writes)):
        return []
    appeared = compare_screens(example.before, example.after).appeared
    return [
        Element(name=pattern, attrs={"class": each.attr("class")})
        for each in appeared
        if each.role == "alert" and each.now.invalid and (pattern := text_pattern(each.label, example.values))
    ]


def _removes_its_row(example: Example) -> bool:
    """Whether the list is still there afterwards, with all of its items but this control's."""
    own, after = example.event.element, example.after
    if not (own and after and (item := own.row or own.nearby)):
        return False
    before, left = _items_with(own, example.before), _items_with(own, after)
    if item in left:
        return False
    is_the_same_page = url_pattern(example.before.url) == url_pattern(after.url)
    is_listed = bool(own.row) and own.row != own.label
    return before - {item} <= left and (len(before) > 1 or (is_the_same_page and is_listed))


def _items_with(control: Element, screen: Screen) -> set[str]:
    twins = (each for each in screen.elements if (each.role, each.label) == (control.role, control.label))
    return {each.row or each.nearby or "" for each in twins}


def _closes_its_form(example: Example) -> bool:
    own, after = example.event.element, example.after
    if not (own and after and own.attr("form-method")):
        return False
    return all((each.role, each.label) != (own.role, own.label) for each in after.elements)


def _is_first_tick(example: Example) -> bool:
    own = example.event.element
    if not (own and example.event.type == "check" and example.event.value != "false"):
        return False
    return bool(own.row or own.attr("item")) and not ticked_beside(own, example.before)
