from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.forms import BaseForm, CharField

from core.errors import Conflict, Invalid
from core.messages import say
from infra.languages import words


class LinesField(CharField):
    """A list of strings, entered one a line."""

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> Any:
        return super().clean(value).splitlines()


@contextmanager
def refusals_shown_in(form: BaseForm) -> Iterator[None]:
    """Show a service's refusal beside its field in the form, keeping what the person typed."""
    try:
        yield
    except (Invalid, Conflict) as refusal:
        if refusal.field in form.fields:
            form.add_error(refusal.field, words(refusal.message))
        else:
            form.add_error(None, words(refusal.detail))


def require_valid(form: BaseForm) -> dict[str, Any]:
    """Return the form's cleaned data, or raise its first error. For forms that are not shown again."""
    for name, errors in form.errors.items():
        raise Invalid(say("{field}: {message}", field=form[name].label, message=errors[0]))
    return form.cleaned_data
