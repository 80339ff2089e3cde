from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.forms import BaseForm

from core.errors import Conflict, Invalid


@contextmanager
def refusals_shown_in(form: BaseForm) -> Iterator[None]:
    """Puts a service's refusal beside its field, keeping what the person typed."""
    try:
        yield
    except (Invalid, Conflict) as refusal:
        if refusal.field in form.fields:
            form.add_error(refusal.field, refusal.message)
        else:
            form.add_error(None, str(refusal))


def cleaned(form: BaseForm) -> dict[str, Any]:
    """For forms that save in the background, where a fault is shown as a notice."""
    for name, errors in form.errors.items():
        raise Invalid(f"{form[name].label}: {errors[0]}")
    return form.cleaned_data
