"""What a migration adds to the steps of a release."""

from importlib import import_module

from django.apps import apps

from recorder.models import RefinedStep

DECLINED = {"message": "Refund them too?", "accepted": False}


def test_a_released_step_gets_the_answer_that_its_recording_gave_a_dialog(owner):
    steps = owner.publish().published.steps
    steps.update(effects=None)
    event = RefinedStep.objects.get(pk=steps.last().key).example
    event.data["native_dialog"] = DECLINED
    event.save()
    import_module("procedures.migrations.0003_effects").keep_dialogs(apps, None)
    *others, last = steps.all()
    assert (last.recorded.dialog.as_json(), last.recorded.is_observed) == (DECLINED, False)
    assert {each.effects for each in others} == {None}
