from collections.abc import Iterator

from django.db import models


def with_parts(
    rows: models.QuerySet, within: tuple[type[models.Model], ...] = ()
) -> Iterator[models.QuerySet]:
    """Yield the rows, and then whatever would be deleted with them."""
    yield rows
    for link in rows.model._meta.get_fields(include_hidden=True):
        if isinstance(link, models.ManyToOneRel) and link.on_delete is models.CASCADE:
            part = link.related_model
            # A team's own links have reached all of its rows.
            is_reached = hasattr(part, "team") and any(each._meta.label == "teams.Team" for each in within)
            if part not in within and not is_reached:
                own = part._base_manager.filter(**{f"{link.field.name}__in": rows})
                yield from with_parts(own, (*within, rows.model))
