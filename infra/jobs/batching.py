"""Splits long work into short transactions, since every team waits for SQLite's one write lock."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, models, transaction
from django.db.models import RestrictedError

from core import limits
from infra.cascades import foreign_keys_to
from infra.jobs.services import keep_lease

FIRST_BATCH, LARGEST_BATCH = 10, 200


@contextmanager
def short_transaction() -> Iterator[None]:
    began = time.monotonic()
    with transaction.atomic():
        yield
    _yield_lock(time.monotonic() - began)


def in_batches(rows: models.QuerySet) -> Iterator[models.QuerySet]:
    """Yield the rows in batches, sized so that the caller's work on each stays short."""
    ids, size = list(rows.order_by().values_list("pk", flat=True)), FIRST_BATCH
    while ids:
        batch, ids, began = ids[:size], ids[size:], time.monotonic()
        yield rows.model._base_manager.filter(pk__in=batch)
        seconds = time.monotonic() - began
        size = min(2 * size, LARGEST_BATCH) if seconds < limits.TRANSACTION_SECONDS / 2 else max(size // 2, 1)
        _yield_lock(seconds)


def delete_in_batches(rows: models.QuerySet, exclude: tuple[type[models.Model], ...] = ()) -> None:
    """Delete the rows, dependents first, so that no cascade makes a transaction long. Safe to repeat."""
    delete_dependents(rows, exclude)
    json_fields = [each.name for each in rows.model._meta.fields if isinstance(each, models.JSONField)]
    for batch in in_batches(rows):
        batch.defer(*json_fields).delete()


def delete_dependents(rows: models.QuerySet, exclude: tuple[type[models.Model], ...] = ()) -> None:
    """Delete the rows that a deletion of `rows` would cascade to, except those of the excluded models."""
    cascades = [each for each in foreign_keys_to(rows.model) if each.on_delete is models.CASCADE]
    links = [each for each in cascades if each.related_model not in (*exclude, rows.model)]
    # One dependent may restrict another's deletion, as a step does its screenshot's, so retry those.
    while links and rows.exists():
        restricted = []
        for link in links:
            dependents = link.related_model._base_manager.filter(**{f"{link.field.name}__in": rows})
            try:
                delete_in_batches(dependents, (*exclude, rows.model))
            except RestrictedError:
                restricted.append(link)
        links = restricted if restricted != links else []


def _yield_lock(seconds_held: float) -> None:
    """Keep the job's lease, and pause so that other writers, which poll for SQLite's lock, can get it."""
    keep_lease()
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(min(seconds_held, limits.TRANSACTION_SECONDS) / 2)
