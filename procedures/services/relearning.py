"""A three-way merge of newly learnt steps with editors' changes.

A procedure stores a digest of each part of each learnt step. A part with another digest has been edited.
"""

from collections.abc import Sequence
from uuid import UUID

from core.documents import fingerprint_of
from procedures.models import Step

Learnt = dict[str, list[str]]

# The fields of one part only make sense together.
PARTS = (
    ("action", "binding", "value", "option", "success_conditions"),
    ("target", "destination", "url", "site_id", "screenshot_id", "markup"),
    ("preconditions",),
    ("effects",),
    ("example",),
    ("is_optional",),
    ("instruction",),
)


def add_digests(steps: Sequence[Step], known: Learnt) -> Learnt:
    """Add the steps' digests. Earlier ones stay, since an undo or a discard can bring their steps back."""
    new = {str(step.key): [identity_digest(step), *(_digest(step, part) for part in PARTS)] for step in steps}
    return {key: list(dict.fromkeys([*known.get(key, ()), *new.get(key, ())])) for key in known | new}


def combine_steps(present: Sequence[Step], learnt: Sequence[Step], known: Learnt) -> list[Step]:
    """Return the draft's steps in the editors' order, with each new one after the step that it follows."""
    news = {str(step.key): step for step in learnt}
    steps = []
    for step in present:
        digests, new = known.get(str(step.key)), news.get(str(step.key))
        if digests is None or step.kind != Step.Kind.ACTION:
            steps.append(step)
        elif new:
            steps.append(_update_step(step, new, digests))
        elif _is_edited(step, digests):
            steps.append(step)
    at, there = 0, {str(step.key) for step in present}
    for key, step in news.items():
        if key in there:
            at = [str(each.key) for each in steps].index(key) + 1
        elif key not in known:
            steps.insert(at, _copy_into_branch(step, steps[at - 1]) if at else step)
            at += 1
    return steps


def restore_keys(learnt: Sequence[Step], known: Learnt) -> None:
    """Match steps to earlier keys by what they do, since merging or splitting workflows changes keys."""
    own = {str(step.key) for step in learnt}
    free = [key for key in known if key not in own]
    for step in (each for each in learnt if str(each.key) not in known):
        if twin := next((each for each in free if identity_digest(step) in known[each]), None):
            step.key = UUID(twin)
            free.remove(twin)


def _update_step(step: Step, new: Step, digests: list[str]) -> Step:
    untouched = [name for part in PARTS if _digest(step, part) in digests for name in part]
    content = step.content | {name: getattr(new, name) for name in untouched}
    if "binding" in untouched:
        # Keep the captures and quotes that an editor added, which no recording has.
        learnt = {each.slot.key for each in new.bound.reads}
        own = [each for each in step.bound.captures if each.is_own and each.slot.key not in learnt]
        binding = new.bound.replace(captures=[*new.bound.captures, *own], quotes=step.bound.quotes)
        content["binding"] = binding.as_json()
    updated = Step(**content)
    # An instruction has to name the value or the input that its step has.
    source = step if not updated.says_the_same_as(new) or "instruction" not in untouched else new
    updated.instruction = step.instruction
    updated.reword((source if updated.says_the_same_as(source) else new).instruction)
    return updated


def _is_edited(step: Step, digests: list[str]) -> bool:
    has_additions = any(
        [
            step.heading,
            step.access,
            step.rich_instruction,
            step.alt_text,
            *(each.is_own for each in step.bound.captures),
        ]
    )
    return has_additions or any(_digest(step, part) not in digests for part in PARTS)


def _copy_into_branch(step: Step, before: Step) -> Step:
    return Step(**step.content | {"depends_on": before.depends_on, "on_answer": before.on_answer})


def _digest(step: Step, part: Sequence[str]) -> str:
    captures = [each for each in step.bound.captures if not each.is_own]
    content = step.content | {"binding": step.bound.replace(captures=captures, quotes=None).as_json()}
    return fingerprint_of([(name, content[name]) for name in part])[:8]


def identity_digest(step: Step) -> str:
    control = step.parsed_target and (
        step.parsed_target.control.role,
        None if step.bound.record else step.parsed_target.label,
    )
    return fingerprint_of([step.action, control, step.pages])[:8]
