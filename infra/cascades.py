from collections.abc import Iterator

from django.db import models


def foreign_keys_to(model: type[models.Model]) -> list[models.ManyToOneRel]:
    fields = model._meta.get_fields(include_hidden=True)
    return [each for each in fields if isinstance(each, models.ManyToOneRel)]


def with_dependents(
    rows: models.QuerySet, within: tuple[type[models.Model], ...] = ()
) -> Iterator[models.QuerySet]:
    """Yield the rows, and then every queryset that their deletion would cascade to."""
    yield rows
    for link in foreign_keys_to(rows.model):
        if link.on_delete is models.CASCADE:
            part = link.related_model
            # The team's own foreign keys have already reached every row that has a team.
            is_reached = hasattr(part, "team") and any(each._meta.label == "teams.Team" for each in within)
            if part not in within and not is_reached:
                own = part._base_manager.filter(**{f"{link.field.name}__in": rows})
                yield from with_dependents(own, (*within, rows.model))
