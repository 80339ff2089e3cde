"""What a task's performances show together."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import dropwhile, pairwise
from typing import Generic

from core import limits
from core.conditions.agreement import agreed_preconditions, agreed_success
from core.conditions.learning import Example, record_words
from core.conditions.types import Condition, ElementValue, UrlMatches
from core.effects.recorded import StepEffects, learn_effects
from core.effects.repeats import as_one_click
from core.language.counts import has_a_count
from core.language.text import stable
from core.resolver import with_lookalikes
from core.screen.bindings import Binding
from core.screen.elements import Element
from core.screen.events import MOVES
from core.screen.targets import Target
from core.screen.urls import is_id, segments, url_pattern
from recorder.mining import wording
from recorder.mining.actions import Action
from recorder.mining.alignment import Step, key_of, only_leads_on
from recorder.mining.alternatives import stand_ins
from recorder.mining.inputs import Binder
from recorder.mining.outline import Role, effect_of, outline
from recorder.mining.screen_index import FRAME


@dataclass(frozen=True)
class MergedStep(Generic[Step]):
    step: Step
    role: Role
    binding: Binding
    performance: int
    """The one that the first example is from."""
    performed_as: Step
    """The step of that performance, which may have used another control for it."""
    examples: Sequence[Example]
    actions: Sequence[Action]
    effects: StepEffects

    @property
    def example(self) -> Example:
        return self.examples[0]

    @property
    def value(self) -> str:
        """What it enters or presses every time."""
        return "" if self.binding.enters else (self.example.event.value or "")

    @property
    def sample(self) -> str:
        """What its input was in the example."""
        event, record = self.example.event, self.binding.record
        entered = event.value if self.binding.enters else None
        return entered or (record.name_of(event.element) if record and event.element else "")

    @property
    def instruction(self) -> str:
        return wording.instruction(self.example.event, self.example.before, self.binding)

    @cached_property
    def target(self) -> Target | None:
        """With the other labels that it had as its alternatives."""
        target = self.example.event.target
        if target is None or self.binding.record:
            return target
        looks: dict[str, Example] = {}
        for action, example in zip(self.actions, self.examples, strict=True):
            looks.setdefault(action.control, example)
        own, *others = map(self._target_in, list(looks.values())[: limits.TARGET_ALTERNATIVES + 1])
        return own.replace(alternatives=others or None)

    def _target_in(self, example: Example) -> Target:
        """Without the words in and around it that turned out to be the record's."""
        target = example.event.target or Target()
        elements = [each.event.element or Element() for each in self.examples]
        changes: dict[str, str | None] = {}
        is_identified = len({each.attr("id") for each in elements}) == 1 and elements[0].attr("id")
        names = {each.name or "" for each in elements}
        unnumbered = {" ".join(re.sub(r"#?\d+", " ", each).split()) for each in names}
        if len(names) > 1 and len(unnumbered) == 1 and stable(target.label) and not has_a_count(target.label):
            changes["name"] = unnumbered.pop()
        if len({each.nearby for each in elements}) > 1 and (target.label or is_identified):
            changes["nearby"] = None
        if len({each.dialog for each in elements}) > 1 and all(each.dialog for each in elements):
            changes["dialog"] = wording.common_words([each.dialog or "" for each in elements])
        target = with_lookalikes(target, example.before)
        return target.replace(
            dom=target.dom and target.dom.replace(**changes),
            a11y=target.a11y and target.a11y.replace(**changes),
        )

    @property
    def preconditions(self) -> list[Condition]:
        return agreed_preconditions(self.examples)

    @property
    def success(self) -> list[Condition]:
        action = self.actions[0]
        if only_leads_on(action) and action.after and not action.leaves and action.event.type not in MOVES:
            # Whoever is there already need not click.
            return [UrlMatches(pattern=url_pattern(action.after.url, self.example.values))]
        entered = ElementValue(equals=None if self.binding.enters else self.value)
        agreed = agreed_success(self.examples)
        return [entered if isinstance(each, ElementValue) and not each.target else each for each in agreed]


def merge(performances: Sequence[Mapping[Step, Action]]) -> list[MergedStep[Step]]:
    """The usual and the optional steps. The latest performance is first, and each is in its own order."""
    performances = [_from_its_start(_clicked_once(_without_echoes(each))) for each in performances]
    names = stand_ins(performances)
    originals = [{names.get(step, step): step for step in each} for each in performances]
    performances = [{names.get(step, step): action for step, action in each.items()} for each in performances]
    stood_in = set(names.values())
    steps = {step: _alike(step, performances, step in stood_in) for each in performances for step in each}
    effects = {step: effect_of(next(iter(actions.values()))) for step, actions in steps.items()}
    roles = outline([list(each) for each in performances], effects)
    performed = [steps[step] for step in roles]
    binder = Binder(performed, {at for at, role in enumerate(roles.values()) if role == "optional"})
    examples = [_examples(each, binder.values_in(n), roles) for n, each in enumerate(performances)]
    shown = {step: [examples[n][step] for n in steps[step]] for step in roles}
    learnt = dict(zip(shown, learn_effects(list(shown.values())), strict=True))
    return [
        MergedStep(
            step,
            role,
            binder.binding(at),
            first := next(iter(steps[step])),
            originals[first][step],
            shown[step],
            list(steps[step].values()),
            learnt[step],
        )
        for at, (step, role) in enumerate(roles.items())
    ]


def _from_its_start(performance: dict[Step, Action]) -> dict[Step, Action]:
    """A run opens its own tab, and what the person's tab happened to show is no part of the task."""
    return dict(dropwhile(lambda each: each[1].event.type == "tab", performance.items())) or performance


def _without_echoes(performance: Mapping[Step, Action]) -> dict[Step, Action]:
    """Some clients report a paste, and then the change that it made."""
    echoes = {
        step
        for (_, first), (step, then) in pairwise(performance.items())
        if (first.event.type, then.event.type) == ("paste", "input") and key_of(first) == key_of(then)
    }
    return {step: action for step, action in performance.items() if step not in echoes}


def _clicked_once(performance: Mapping[Step, Action]) -> dict[Step, Action]:
    """A double click that sent the same request twice is one click, with the screen that it led to."""
    kept: list[tuple[Step, Action]] = []
    for step, action in performance.items():
        if kept and (one := as_one_click(kept[-1][1].event, action.event)):
            kept[-1] = kept[-1][0], replace(kept[-1][1], event=one, after=action.after)
        elif one := as_one_click(action.event):
            kept.append((step, replace(action, event=one)))
        else:
            kept.append((step, action))
    return dict(kept)


def _alike(step: Step, performances: Sequence[Mapping[Step, Action]], is_any_way: bool) -> dict[int, Action]:
    """Of the ways to do one step, such as a link or a typed address, the commonest."""

    def way(action: Action) -> tuple[object, ...]:
        kind, element = action.event.type, action.event.element or Element()
        return "input" if kind == "paste" else kind, element.role, element.landmark, bool(element.row)

    actions = {n: each[step] for n, each in enumerate(performances) if step in each}
    if is_any_way:
        return actions
    moved = {n: action for n, action in actions.items() if action.leaves and only_leads_on(action)}
    actions = moved or actions
    # A run begins where its first step's example did, which had better be no record's page.
    if all(each.event.element and each.event.element.landmark in FRAME for each in actions.values()):
        actions = dict(
            sorted(actions.items(), key=lambda each: any(map(is_id, segments(each[1].before.url))))
        )
    ((commonest, _),) = Counter(map(way, actions.values())).most_common(1)
    return {n: action for n, action in actions.items() if way(action) == commonest}


def _examples(
    performance: Mapping[Step, Action], values: list[str], roles: Mapping[Step, Role]
) -> dict[Step, Example]:
    examples: dict[Step, Example] = {}
    for step, action in performance.items():
        values = [*values, *record_words(action.event)]
        examples[step] = Example(
            action.event, action.before, action.outcome, None, values, action.text_before
        )
    kept = [step for step in performance if step in roles]
    for step, following in pairwise(kept):
        examples[step] = replace(examples[step], next_target=performance[following].event.target)
    return examples
