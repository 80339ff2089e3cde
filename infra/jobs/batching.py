"""Long work in short transactions. SQLite has one write lock, for which every other team would wait."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, models, transaction
from django.db.models import RestrictedError

from core import limits
from infra.jobs.services import keep_lease

FIRST_BATCH, LARGEST_BATCH = 10, 200


@contextmanager
def short_transaction() -> Iterator[None]:
    began = time.monotonic()
    with transaction.atomic():
        yield
    _give_way(time.monotonic() - began)


def batches_of(rows: models.QuerySet) -> Iterator[models.QuerySet]:
    """Yield the rows in batches, each as large as the caller has been getting through in a short time."""
    ids, size = list(rows.order_by().values_list("pk", flat=True)), FIRST_BATCH
    while ids:
        batch, ids, began = ids[:size], ids[size:], time.monotonic()
        yield rows.model._base_manager.filter(pk__in=batch)
        seconds = time.monotonic() - began
        size = min(2 * size, LARGEST_BATCH) if seconds < limits.TRANSACTION_SECONDS / 2 else max(size // 2, 1)
        _give_way(seconds)


def delete_in_batches(rows: models.QuerySet, but: tuple[type[models.Model], ...] = ()) -> None:
    """Delete the rows' parts first, so that no cascade makes a transaction long. It is safe to repeat."""
    delete_parts(rows, but)
    documents = [each.name for each in rows.model._meta.fields if isinstance(each, models.JSONField)]
    for batch in batches_of(rows):
        batch.defer(*documents).delete()


def delete_parts(rows: models.QuerySet, but: tuple[type[models.Model], ...] = ()) -> None:
    """Delete whatever would be deleted with the rows, apart from these models."""
    links = [
        each
        for each in rows.model._meta.get_fields(include_hidden=True)
        if isinstance(each, models.ManyToOneRel)
        and each.on_delete is models.CASCADE
        and each.related_model not in (*but, rows.model)
    ]
    # One part may hold on to another, as a step does to its screenshot.
    while links and rows.exists():
        held = []
        for link in links:
            parts = link.related_model._base_manager.filter(**{f"{link.field.name}__in": rows})
            try:
                delete_in_batches(parts, (*but, rows.model))
            except RestrictedError:
                held.append(link)
        links = held if held != links else []


def _give_way(seconds_held: float) -> None:
    """Other writers poll for SQLite's lock, so they get it only if it is free for a share of the time."""
    keep_lease()
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(min(seconds_held, limits.TRANSACTION_SECONDS) / 2)
