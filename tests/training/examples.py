"""Builds training examples: a recorded element, and a changed page that may no longer have it."""

import copy
from typing import NamedTuple

import numpy as np

from core.resolver.element_table import ElementTable
from core.resolver.features import Features
from core.resolver.ranking import compare
from core.resolver.results import Caution
from tests.training.releases import Release
from tests.training.views import choose_view

TARGETS_OF_A_RELEASE = 12
GONE = 1 / 3


class Example(NamedTuple):
    features: np.ndarray
    """A row for each control."""
    answer: int | None
    """The right row, or None if the control has gone."""


def examples_from(page, pool, random):
    page, view = add_variety(page, random), choose_view(random)
    before, after = view(page), view(Release(random, pool).of(page))
    controls = [index for index, each in enumerate(page) if each.get("role") != "heading"]
    for index in random.sample(controls, min(TARGETS_OF_A_RELEASE, len(controls))):
        target = before[index][0] if random.random() < 0.85 else before[index][-1]
        others = after[:index] + after[index + 1 :]
        if random.random() < 0.12:
            others = [*others, create_namesake(target, random.choice(others)[0], pool, random)]
        if random.random() > GONE:
            right = after[index]
        else:
            right, others = [], fill_gap(after[index][0], others, index, pool, random)
        if example := create_example(target, right, [element for each in others for element in each]):
            yield example


def add_variety(page, random):
    """Return a copy of the page with what the scanned apps lack: test ids, dialogs, frames and bare icons."""
    page = copy.deepcopy(page)
    has_test_ids, mute = random.random() < 0.15, random.choice([0, 0.05, 0.2])
    setting = random.choice([{}, {}, {}, {"dialog": "Details"}, {"frame_path": ["editor"]}])
    for element in page[random.randrange(len(page)) :]:
        element |= setting
    for element in page:
        if has_test_ids and element.get("name"):
            element.setdefault("attrs", {})["data-testid"] = "-".join(element["name"].lower().split()[:3])
        if random.random() < mute:
            element["name"] = None
    return page


def create_namesake(target, other, pool, random):
    """Return a control elsewhere on the page with the target's label, or nearly."""
    label = random.choice([target.label, f"{target.label} {random.choice(pool)['name'].split()[0]}"])
    rect = other.rect_px and (
        other.rect_px[0] + random.gauss(0, 200),
        other.rect_px[1] + 40,
        *other.rect_px[2:],
    )
    return [relabelled(other, label).replace(xpath=other.xpath and f"{other.xpath[:-1]}0]", rect_px=rect)]


def fill_gap(gone, others, index, pool, random):
    """Return the other controls once one has gone. The next may move up, or a lookalike take its place."""
    chance = random.random()
    if chance < 0.3 and index < len(others):
        successor = others[index][0].replace(xpath=gone.xpath, rect_px=gone.rect_px)
        return [*others[:index], [successor], *others[index + 1 :]]
    if chance < 0.5 and gone.label:
        stranger = random.choice(pool)
        own = gone.attrs or {}
        attrs = {name: own[name] for name in ("class", "type") if name in own}
        for name, rate in (("id", 0.2), ("name", 0.1), ("data-testid", 0.05), ("href", 0.03)):
            if name in own:
                attrs[name] = own[name] if random.random() < rate else stranger.get("attrs", {}).get(name, "")
        label = random.choice([stranger["name"], " ".join([*gone.label.split()[:-1], stranger["name"]])])
        return [*others, [relabelled(gone, label).replace(attrs=attrs)]]
    return others


def relabelled(element, label):
    return element.replace(name=None, text=label)


def create_example(target, right, others):
    """Return the example, or None. Vetoed candidates are left out, since no weight decides about them."""
    indices, comparison = compare(Features(target, None), ElementTable([*right, *others], None))
    vetoes = (comparison.find_veto(at, Caution.USUAL) for at in range(len(indices)))
    kept = [at for at, veto in enumerate(vetoes) if not (veto and veto.is_final)]
    answers = [row for row, at in enumerate(kept) if indices[at] < len(right)]
    if not kept or (right and not answers):
        return None
    return Example(comparison.features[kept].astype(np.float32), answers[0] if right else None)
