"""Runs and repairs go with their procedure, whose app knows nothing of them or of their screenshots."""

from typing import Any

from django.db.models.signals import post_delete
from django.dispatch import receiver

from guidance.models import Execution, Repair, Upload
from recorder.models import Screenshot
from recorder.services.screenshots import discard_unused


@receiver(post_delete, sender=Execution)
@receiver(post_delete, sender=Repair)
@receiver(post_delete, sender=Upload)
def discard_screenshot(instance: Execution | Repair | Upload, **_: Any) -> None:
    if instance.screenshot_id:
        discard_unused(Screenshot.objects.filter(pk=instance.screenshot_id))
