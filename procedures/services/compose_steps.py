"""Steps that write text. Each keeps a copy of its template, so editing that changes no version."""

import uuid
from collections.abc import Mapping, Sequence

from composer.examples import Example, blank_texts
from composer.models import Template
from composer.services import save_template
from composer.text.keys import make_key
from composer.text.outputs import read_outputs
from core.errors import Conflict, Invalid
from core.language.text import shorten
from core.messages import say
from procedures.compositions import Composition
from procedures.models import Procedure, Step
from procedures.services import drafts, references
from teams.models import Membership


def init_composition(
    step: Step, steps: Sequence[Step], *, template: Template | Example | None, prompt: str
) -> None:
    """Give a new step its composition, with a key that none of `steps` uses."""
    if step.kind == Step.Kind.ASK:
        if not prompt:
            raise Invalid(say("Choose the text to send. An earlier step has to write it."), field="prompt")
        key = make_step_key("model", steps)
        step.composition = Composition.read({"key": key, "prompt": prompt}).as_json()
    else:
        name, outputs = (str(template.name), template.texts) if template else ("text", blank_texts())
        step.composition = Composition(key=make_step_key(name, steps), outputs=outputs).as_json()
        step.template = template if isinstance(template, Template) else None


def make_step_key(name: str, steps: Sequence[Step]) -> str:
    return make_key(name, references.taken_names(steps))


def edit_composition(
    member: Membership,
    procedure: Procedure,
    key: uuid.UUID,
    *,
    name: str | None = None,
    outputs: object = None,
    prompt: str | None = None,
    renamed: Mapping[str, str] | None = None,
) -> Step:
    """Change a step's texts, and update references to them. `renamed` maps new output keys to old."""
    with drafts.locked_update(member, procedure, say("changing a step’s texts")) as draft:
        step = drafts.get_step(draft, key)
        if (old := step.composed) is None:
            raise Conflict(say("This step writes nothing."), field="step")
        if (old.prompt and outputs is not None) or (old.outputs and prompt is not None):
            raise Invalid(say("A step that asks the model has a prompt, and one that composes has outputs."))
        others = list(draft.steps.exclude(key=key))
        if name and name != old.key and name in references.taken_names(others):
            raise Invalid(say("This name is taken, by another step or by the run’s own data."), field="name")
        texts = old.outputs if outputs is None else read_outputs(outputs)
        try:
            new = Composition.read({"key": name or old.key, "outputs": texts, "prompt": prompt or old.prompt})
        except Invalid as fault:
            raise Invalid(fault.message, field="name" if fault.field == "key" else fault.field) from None
        step.composition = new.as_json()
        step.save()
        keys = {slot.key.partition(".")[2]: slot for slot in new.slots}
        kept = {f"{old.key}.{own}": slot for own, slot in keys.items() if own not in (renamed or {})}
        moved = {f"{old.key}.{was}": keys[own] for own, was in (renamed or {}).items() if own in keys}
        references.rename(draft, kept | moved)
    return drafts.get_step(draft, key)


def apply_template(member: Membership, procedure: Procedure, key: uuid.UUID) -> Step:
    """Replace the step's texts with its template's. An output whose key changed is matched by label."""
    step = drafts.get_step(procedure.latest, key)
    if (template := step.template) is None or template.deleted_at or step.composed is None:
        raise Conflict(say("This step has no template."), field="step")
    keys = {each.key for each in template.texts}
    gone = {each.label: each.key or "" for each in step.composed.outputs if each.key not in keys}
    renamed = {each.key or "": gone[each.label] for each in template.texts if each.label in gone}
    return edit_composition(member, procedure, key, outputs=template.outputs, renamed=renamed)


def save_as_template(member: Membership, procedure: Procedure, key: uuid.UUID) -> Template:
    """Save the step's texts as a new template, and link the step to it."""
    with drafts.locked_update(member, procedure, say("making a template")) as draft:
        step = drafts.get_step(draft, key)
        outputs = (step.composition or {}).get("outputs")
        step.template = save_template(member, None, name=shorten(draft.title, 200), outputs=outputs)
        step.save()
    return step.template


def find_template_uses(member: Membership, template: Template) -> dict[str, list[references.Use]]:
    """Return the references to each output, by its key, in the procedures that use this template."""
    procedures = Procedure.objects.visible_to(member).filter(versions__steps__template=template).distinct()
    found: dict[str, list[references.Use]] = {}
    for procedure in procedures.select_related("draft", "published"):
        steps = list(procedure.latest.steps.all())
        for step in steps:
            for key, uses in find_step_uses(step, steps).items() if step.template_id == template.pk else ():
                found.setdefault(key, []).extend(uses)
    return found


def find_step_uses(step: Step, steps: Sequence[Step]) -> dict[str, list[references.Use]]:
    uses = list(references.find_uses(steps))
    return {
        slot.key.partition(".")[2]: [each for each in uses if each.path in (slot.path, slot.key)]
        for slot in step.writes
    }
