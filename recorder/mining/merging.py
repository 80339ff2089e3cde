"""Merging of a task's occurrences into one list of steps."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import dropwhile, pairwise
from typing import Generic

from core import limits
from core.conditions.agreement import learn_common_preconditions, learn_common_success
from core.conditions.learning import Example, record_words
from core.conditions.types import Condition, ElementValue, PageChanged, UrlMatches
from core.effects.recorded import StepEffects, learn_effects
from core.effects.repeats import merge_double_click
from core.language.counts import has_a_count
from core.language.text import mentions, replace_words, stable_text
from core.messages import Message
from core.resolver import with_lookalikes
from core.resolver.lookalikes import with_markup
from core.screen.bindings import Binding
from core.screen.elements import Element
from core.screen.events import MOVES
from core.screen.targets import Target
from core.screen.urls import is_id, segments
from recorder.mining import wording
from recorder.mining.actions import Action
from recorder.mining.addresses import scope_part
from recorder.mining.alignment import Step, only_navigates, step_key
from recorder.mining.alternatives import find_substitutes, substitute
from recorder.mining.banners import closes_a_banner
from recorder.mining.inputs import Binder
from recorder.mining.outline import Role, assign_roles, classify
from recorder.mining.records import common_start
from recorder.mining.screen_index import MENUS


@dataclass(frozen=True)
class MergedStep(Generic[Step]):
    step: Step
    role: Role
    binding: Binding
    occurrence: int
    """The index of the occurrence that the first example is from."""
    original_step: Step
    """The step in that occurrence, which may have used another control."""
    examples: Sequence[Example]
    actions: Sequence[Action]
    effects: StepEffects

    @property
    def example(self) -> Example:
        return self.examples[0]

    @property
    def value(self) -> str:
        """The fixed value that the step enters or presses, if any."""
        return "" if self.binding.enters else (self.example.event.value or "")

    @property
    def sample(self) -> str:
        """The value of the step's input in the example."""
        event, record = self.example.event, self.binding.record
        entered = event.entered if self.binding.enters else None
        return entered or (record.name_of(event.element) if record and event.element else "")

    @property
    def instruction(self) -> Message:
        return wording.instruction(self.example.event, self.example.before, self.binding)

    @cached_property
    def target(self) -> Target | None:
        """The example's target, with those of differently labelled controls as alternatives."""
        target = self.example.event.target
        if target is None or self.binding.record:
            # An editor may well fix a record that is only the default, and the target then needs lookalikes.
            learn = (
                with_lookalikes if self.binding.record and self.binding.record.slot.default else with_markup
            )
            return target and self._with_varying_question(learn(target, self.example.before))
        by_control: dict[str, Example] = {}
        for action, example in zip(self.actions, self.examples, strict=True):
            by_control.setdefault(action.control, example)
        own, *others = map(self._target_in, list(by_control.values())[: limits.TARGET_ALTERNATIVES + 1])
        return own.replace(alternatives=others or None)

    def _target_in(self, example: Example) -> Target:
        """Return the example's target without the words that vary from record to record."""
        target = example.event.target or Target()
        elements = [each.event.element or Element() for each in self.examples]
        changes: dict[str, object] = {}
        is_identified = len({each.attr("id") for each in elements}) == 1 and elements[0].attr("id")
        names = {each.name or "" for each in elements}
        unnumbered = {" ".join(re.sub(r"#?\d+", " ", each).split()) for each in names}
        if (
            len(names) > 1
            and len(unnumbered) == 1
            and stable_text(target.label)
            and not has_a_count(target.label)
        ):
            changes["name"] = unnumbered.pop()
            changes["attrs"] = (target.control.attrs or {}) | {"numbered": "true"}
        if len({each.nearby for each in elements}) > 1 and (target.label or is_identified):
            changes["nearby"] = None
        if len({each.dialog for each in elements}) > 1 and all(each.dialog for each in elements):
            changes["dialog"] = wording.common_words([each.dialog or "" for each in elements])
        elif named := [each for each in example.values if mentions(target.control.dialog or "", each)]:
            # “Sell Heron?” will name another record, and is also the heading above the control.
            changes |= {
                "dialog": replace_words(target.control.dialog or "", dict.fromkeys(named, "*")),
                "nearby": None,
            }
        target = self._with_varying_question(with_lookalikes(target, example.before))
        return target.replace(
            dom=target.dom and target.dom.replace(**changes),
            a11y=target.a11y and target.a11y.replace(**changes),
        )

    def _with_varying_question(self, target: Target) -> Target:
        """Keep only the common start and end of a dialog's questions, if more than known values differed."""
        questions = [
            replace_words((each.event.element or Element()).attr("question"), dict.fromkeys(each.values, "*"))
            for each in self.examples
        ]
        if len(set(questions)) < 2 or not (target.dom and all(questions)):
            return target
        words = [each.split() for each in questions]
        start, end = common_start(words), common_start([each[::-1] for each in words])[::-1]
        attrs = {name: value for name, value in (target.dom.attrs or {}).items() if name != "question"}
        attrs["question-pattern"] = f"{' '.join(start)}*{' '.join(end)}"
        return target.replace(dom=target.dom.replace(attrs=attrs))

    @property
    def preconditions(self) -> list[Condition]:
        return learn_common_preconditions(self.examples)

    @property
    def success(self) -> list[Condition]:
        action = self.actions[0]
        reloads = only_navigates(action) and not action.changes_screen and action.event.type not in MOVES
        if reloads and action.after:
            # The link leads to the current page, so a person who is there already need not click.
            return [UrlMatches(pattern=self.example.pattern_of(action.after.url))]
        entered = ElementValue(equals=None if self.binding.enters else self.value)
        agreed = learn_common_success(self.examples)
        if action.event.type == "hover" and not agreed:
            return [PageChanged()]  # The pointer was there before the screen was read.
        return [entered if isinstance(each, ElementValue) and not each.target else each for each in agreed]


def merge(occurrences: Sequence[Mapping[Step, Action]]) -> list[MergedStep[Step]]:
    """Return the usual and optional steps of these occurrences. Pass the latest first."""
    occurrences = [_drop_leading_tabs(_dedupe_clicks(_dedupe_pastes(each))) for each in occurrences]
    occurrences = [_hovers_for_idle_clicks(each) for each in occurrences]
    names = find_substitutes(occurrences)
    originals = [{names.get(step, step): step for step in each} for each in occurrences]
    occurrences = [substitute(each, names) for each in occurrences]
    mixed = set(names.values())
    steps = {step: _usual_actions(step, occurrences, step in mixed) for each in occurrences for step in each}
    effects = {step: classify(next(iter(actions.values()))) for step, actions in steps.items()}
    roles = assign_roles([list(each) for each in occurrences], effects)
    for occurrence in occurrences:
        actions = [None, *occurrence.values(), None]
        for at, step in enumerate(occurrence):
            if step in roles and closes_a_banner(actions[at], occurrence[step], actions[at + 2]):
                roles[step] = "optional"
    performed = [steps[step] for step in roles]
    binder = Binder(performed, {at for at, role in enumerate(roles.values()) if role == "optional"})
    examples = [_examples(each, binder.values_in(n), roles) for n, each in enumerate(occurrences)]
    shown = {step: [examples[n][step] for n in steps[step]] for step in roles}
    learnt = dict(zip(shown, learn_effects(list(shown.values())), strict=True))
    merged = []
    for at, (step, role) in enumerate(roles.items()):
        first, own = next(iter(steps[step])), list(steps[step].values())
        binding, original = binder.binding(at), originals[first][step]
        if any(_trims(a, b) for (_, a), (other, b) in pairwise(occurrences[first].items()) if other == step):
            binding = binding.replace(trims=True)
        merged.append(MergedStep(step, role, binding, first, original, shown[step], own, learnt[step]))
    return merged


def _drop_leading_tabs(occurrence: dict[Step, Action]) -> dict[Step, Action]:
    """Drop tab switches at the start, since a run opens its own tab."""
    return dict(dropwhile(lambda each: each[1].event.type == "tab", occurrence.items())) or occurrence


def _dedupe_pastes(occurrence: Mapping[Step, Action]) -> dict[Step, Action]:
    """Drop the input event that some clients report after a paste for the same change."""
    duplicates = {
        step
        for (_, first), (step, then) in pairwise(occurrence.items())
        if _follows_its_paste(first, then) and not _trims(first, then)
    }
    return {step: action for step, action in occurrence.items() if step not in duplicates}


def _follows_its_paste(first: Action, then: Action) -> bool:
    return (first.event.type, then.event.type) == ("paste", "input") and step_key(first) == step_key(then)


def _trims(first: Action, then: Action) -> bool:
    """Whether the second action leaves less in the field than the first has pasted there."""
    pasted, left = ((each.event.value or "").strip() for each in (first, then))
    return _follows_its_paste(first, then) and bool(pasted and left) and pasted not in left


def _dedupe_clicks(occurrence: Mapping[Step, Action]) -> dict[Step, Action]:
    """Turn a double click that sent the same request twice into one click."""
    kept: list[tuple[Step, Action]] = []
    for step, action in occurrence.items():
        if kept and (one := merge_double_click(kept[-1][1].event, action.event)):
            kept[-1] = kept[-1][0], replace(kept[-1][1], event=one, after=action.after)
        elif one := merge_double_click(action.event):
            kept.append((step, replace(action, event=one)))
        else:
            kept.append((step, action))
    return dict(kept)


def _hovers_for_idle_clicks(occurrence: Mapping[Step, Action]) -> dict[Step, Action]:
    """Turn a click on a submenu's title into a hover if it did nothing, as hovering had opened it."""
    found = dict(occurrence)
    for (step, action), (_, following) in pairwise(occurrence.items()):
        event, own, item = action.event, action.event.element, following.event.element
        wrapper = (own.xpath or "").rpartition("/")[0] if own else ""
        is_a_title = (
            re.search(r"/li\[\d+\]$", wrapper) and item and (item.xpath or "").startswith(f"{wrapper}/ul")
        )
        if is_a_title and event.type == "click" and event.effects == [] and not action.has_effect:
            found[step] = replace(action, event=event.replace(type="hover"))
    return found


def _usual_actions(
    step: Step, occurrences: Sequence[Mapping[Step, Action]], is_any_way: bool
) -> dict[int, Action]:
    """Return the step's actions that were done the commonest way, such as by a link or a typed URL."""

    def way(action: Action) -> tuple[object, ...]:
        kind, element = action.event.type, action.event.element or Element()
        return "input" if kind == "paste" else kind, element.role, element.landmark, bool(element.row)

    actions = {n: each[step] for n, each in enumerate(occurrences) if step in each}
    if is_any_way:
        return actions
    moved = {n: action for n, action in actions.items() if action.changes_screen and only_navigates(action)}
    actions = moved or actions
    # A run begins on the page of its first step's example, so prefer examples that are not on a record's
    # page.
    if all(each.event.element and each.event.element.landmark in MENUS for each in actions.values()):
        ranked = sorted(actions.items(), key=lambda each: any(map(is_id, segments(each[1].before.url))))
        actions = dict(ranked)
    ((commonest, _),) = Counter(map(way, actions.values())).most_common(1)
    return {n: action for n, action in actions.items() if way(action) == commonest}


def _examples(
    occurrence: Mapping[Step, Action], values: list[str], roles: Mapping[Step, Role]
) -> dict[Step, Example]:
    examples: dict[Step, Example] = {}
    screens = [screen for each in occurrence.values() for screen in (each.before, each.after) if screen]
    scopes = [segments(each.url)[at] for each in screens if (at := scope_part(each)) is not None]
    for step, action in occurrence.items():
        values = [*values, *record_words(action.event)]
        event, text = action.event, action.text_before
        examples[step] = Example(event, action.before, action.outcome, None, values, text, scopes)
    kept = [step for step in occurrence if step in roles]
    for step, following in pairwise(kept):
        examples[step] = replace(examples[step], next_target=occurrence[following].event.target)
    return examples
