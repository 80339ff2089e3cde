"""The editor's answers hold only the steps that an edit has changed."""

import re
from random import Random

import pytest

from procedures.models import Procedure
from procedures.services.editor_changes import _moves


def post(editor, procedure, step, action, **fields):
    draft = Procedure.objects.get(pk=procedure.pk).latest
    path = f"/procedures/{procedure.pk}/" + (f"steps/{step.key}/" if step else "") + f"{action}/"
    return editor.portal.post(path, {"draft": draft.fingerprint} | fields, headers={"HX-Request": "true"})


def cards_in(response):
    return re.findall(r'<li id="step-([\w-]+)"', response.text)


def guide(editor, steps):
    return editor.publish(
        editor.imported("# Long\n\n" + "".join(f"1. Do thing {at}.\n" for at in range(steps)))
    )


def test_a_move_sends_no_step_however_long_the_procedure_is(editor):
    sizes = []
    for count in (30, 300):
        procedure = guide(editor, count)
        answer = post(editor, procedure, procedure.latest.steps.first(), "move", to=count)
        assert (answer["HX-Retarget"], cards_in(answer)) == ("#moves", [])
        sizes.append(len(answer.content))
    assert sizes[1] < 1.5 * sizes[0]


def test_a_copy_a_deletion_and_an_undo_each_send_their_step(editor):
    step = (procedure := guide(editor, 5)).latest.steps.all()[1]
    assert len(cards_in(post(editor, procedure, step, "duplicate"))) == 1
    assert f'id="step-{step.key}" hx-swap-oob="delete"' in post(editor, procedure, step, "delete").text
    assert cards_in(post(editor, procedure, None, "undo")) == [str(step.key)]


def test_a_page_that_is_behind_gets_the_whole_draft(editor):
    step, behind = (procedure := guide(editor, 5)).latest.steps.first(), procedure.latest.fingerprint
    post(editor, procedure, step, "move", to=2)
    answer = post(editor, procedure, step, "move", to=3, draft=behind)
    assert (answer["HX-Retarget"], len(cards_in(answer))) == ("#draft", 5)


@pytest.mark.parametrize("seed", range(30))
def test_the_moves_turn_the_old_order_into_the_new(seed):
    random = Random(seed)
    old, new = random.sample(range(1, 12), 8), random.sample(range(1, 12), 8)
    shown = [each for each in old if each in new] + [each for each in new if each not in old]
    for key, after in _moves(old, new):
        shown.remove(key)
        shown.insert(shown.index(after) + 1 if after else 0, key)
    assert shown == new
