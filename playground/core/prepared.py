"""Queries that are built once. The ORM takes ten times as long to build a small query as the database to answer it."""

from collections.abc import Callable
from copy import copy
from functools import wraps
from typing import Any, ParamSpec, Self, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Model, QuerySet, Value

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")


class _Blank(Expression):
    """Stands for an argument while the query is built, and then among its parameters."""

    def __init__(self, position: int) -> None:
        super().__init__()
        self.position = position

    @property
    def pk(self) -> Self:
        return self

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]


class _Statement:
    def __init__(self, queryset: Any) -> None:
        self._queryset = queryset
        self._compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self._sql, self._parameters = self._compiler.as_sql()

    def rows(self, values: list[Any]) -> list[Any]:
        # Each thread has its own connection, so each call has its own shallow copies.
        compiler, query = copy(self._compiler), copy(self._queryset.query)
        compiler.connection = connections[DEFAULT_DB_ALIAS]
        stored = [_as_stored(value, compiler.connection) for value in values]
        parameters = [stored[each.position] if isinstance(each, _Blank) else each for each in self._parameters]
        compiler.as_sql = lambda: (self._sql, parameters)
        query.get_compiler = lambda *args, **kwargs: compiler
        queryset = QuerySet.__new__(QuerySet)
        vars(queryset).update(vars(self._queryset), _query=query)
        return list(queryset)


def _as_stored(value: Any, connection: Any) -> Any:
    return value if isinstance(value, int | str) else Value(value).output_field.get_db_prep_value(value, connection)


def prepared(build: Callable[Arguments, QuerySet[Any, Row]]) -> Callable[Arguments, list[Row]]:
    """Call `build` once, and from then on only fetch its rows.

    Its arguments are positional, never None, and only compared with columns: objects, ids, text or times. Anything
    else that it reads, such as the clock, is read that once.
    """
    statements: dict[int, _Statement] = {}
    build_with_blanks: Callable[..., QuerySet[Any, Row]] = build

    @wraps(build)
    def rows(*arguments: Arguments.args, **named: Arguments.kwargs) -> list[Row]:
        if named:
            raise TypeError("A named argument would be built into the query, for every later caller.")
        values = [each.pk if isinstance(each, Model) else each for each in arguments]
        if any(isinstance(value, int) and abs(value) >= 2**63 for value in values):
            # No column holds it, and SQLite would refuse it.
            return []
        if len(values) not in statements:
            statements[len(values)] = _Statement(build_with_blanks(*map(_Blank, range(len(values)))))
        return statements[len(values)].rows(values)

    return rows


def first(rows: list[Row]) -> Row | None:
    return rows[0] if rows else None
