"""SQL that is compiled once, for the few statements that every socket message runs.

The ORM takes several times as long to compile such a statement as the database takes to run it.
"""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache, wraps
from typing import Any, TypeVar, TypeVarTuple

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Field, ForeignKey, JSONField, Model, QuerySet
from django.db.models.sql.compiler import SQLCompiler

_Arguments = TypeVarTuple("_Arguments")
_Row = TypeVar("_Row")

# Each query is kept for this many sets of arguments, such as tokens or teams.
KEPT = 8192


class JsonText(str):
    """A JSON field's value that is already serialised."""


def prepared(build: Callable[[*_Arguments], QuerySet[Any, _Row]]) -> Callable[[*_Arguments], list[_Row]]:
    """Decorate a function that returns a queryset, to return its rows. Only the SQL is kept between calls.

    The queryset has to start from a model's manager, and may not prefetch.
    """
    # Arguments change only the parameters, so all of them share one queryset and compiler, which are large.
    compiled: dict[str, tuple[str, Any, SQLCompiler]] = {}

    @lru_cache(maxsize=KEPT)
    def compile_query(*arguments: *_Arguments) -> tuple[tuple[str, Any, SQLCompiler], Any]:
        rows = build(*arguments)
        compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_ in compiler.select])
        own = sql, rows, _copy(compiler, get_converters=lambda _: converters)
        return compiled.setdefault(sql, own), parameters

    @wraps(build)
    def read(*arguments: *_Arguments) -> list[_Row]:
        (sql, rows, shared), parameters = compile_query(*arguments)
        compiler = _copy(shared, connection=connections[DEFAULT_DB_ALIAS], as_sql=lambda: (sql, parameters))
        query = _copy(rows.query, get_compiler=lambda *_, **__: compiler)
        return list(rows._iterable_class(_copy(rows, _query=query, _db=DEFAULT_DB_ALIAS)))

    return read


def _copy(original: Any, **attributes: object) -> Any:
    """Return a shallow copy. `copy.copy` would evaluate a queryset."""
    new = object.__new__(type(original))
    new.__dict__ = original.__dict__ | attributes
    return new


def insert(row: Model, **values: object) -> None:
    """Insert a row that already has its primary key and its times. `values` replace its own."""
    sql, fields = _insert_statement(type(row))
    _execute(sql, [(field, values.get(field.attname, getattr(row, field.attname))) for field in fields])
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def compare_and_swap(row: Model, expected: Mapping[str, object], changes: Mapping[str, object]) -> bool:
    """Store the changes if the row's columns hold the expected values, and return whether they did."""
    given = {"id": row.pk} | {name: value for name, value in expected.items() if value is not None}
    empty = tuple(name for name in expected if name not in given)
    sql, fields = _update_statement(type(row), tuple(changes), tuple(given), empty)
    return _execute(sql, list(zip(fields, [*changes.values(), *given.values()], strict=True))) == 1


@cache
def _insert_statement(model: type[Model]) -> tuple[str, list[Field]]:
    fields = list(model._meta.concrete_fields)
    columns, places = ", ".join(f'"{each.column}"' for each in fields), ", ".join(["%s"] * len(fields))
    return f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES ({places})', fields


@cache
def _update_statement(
    model: type[Model], changed: tuple[str, ...], given: tuple[str, ...], empty: tuple[str, ...]
) -> tuple[str, list[Field]]:
    fields = {each.attname: each for each in model._meta.concrete_fields}
    sets, equal = ([f'"{fields[name].column}" = %s' for name in names] for names in (changed, given))
    condition = " AND ".join([*equal, *(f'"{fields[name].column}" IS NULL' for name in empty)])
    sql = f'UPDATE "{model._meta.db_table}" SET {", ".join(sets)} WHERE {condition}'
    return sql, [fields[name] for name in (*changed, *given)]


def _execute(sql: str, values: list[tuple[Field, object]]) -> int:
    connection = connections[DEFAULT_DB_ALIAS]
    parameters = [_prepare(field, value, connection) for field, value in values]
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return int(cursor.rowcount)


def _prepare(field: Field, value: object, connection: BaseDatabaseWrapper) -> Any:
    if type(value) is JsonText:
        return str(value)
    if value is None or (type(value) in (str, int, bool) and not isinstance(field, JSONField)):
        return value
    return (field.target_field if isinstance(field, ForeignKey) else field).get_db_prep_value(
        value, connection
    )
