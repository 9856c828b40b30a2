"""The only SQL that differs between databases. Migration 0002 makes the index that each of them reads."""

from collections.abc import Callable, Sequence
from uuid import UUID

from django.db import connection
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from playground.conversations.models import Conversation
from playground.search.query import Phrase

# The tables to read, the column that orders them, the condition, and its parameters.
_Match = tuple[str, str, str, list[str]]


def matching_passages(
    phrases: Sequence[Phrase], scopes: Sequence[str], among: QuerySet[Conversation], before: int, count: int
) -> list[tuple[int, UUID]]:
    """The ids of passages that hold every phrase, from the highest down, each with its conversation's."""
    tables, id, condition, values = _MATCHERS[connection.vendor](phrases, scopes)
    allowed, allowed_values = (
        among.filter(pk=RawSQL("passage.conversation_id", ())).values("pk").query.sql_with_params()
    )
    sql = (
        f"SELECT passage.id, passage.conversation_id FROM {tables} "
        f"WHERE {condition} AND {id} < %s AND EXISTS ({allowed}) ORDER BY {id} DESC LIMIT %s"
    )
    with connection.cursor() as cursor:
        cursor.execute(sql, [*values, before, *allowed_values, count])
        return [(passage_id, UUID(str(conversation_id))) for passage_id, conversation_id in cursor.fetchall()]


def _fts5(phrases: Sequence[Phrase], scopes: Sequence[str]) -> _Match:
    def within(scope: str, phrase: Phrase) -> str:
        return f'"{" ".join(scope + term for term in phrase.terms)}"{"*" * phrase.is_open}'

    match = " OR ".join(f"({' AND '.join(within(scope, phrase) for phrase in phrases)})" for scope in scopes)
    # CROSS JOIN keeps the index outermost, so that reading stops when a page is full.
    tables = "search_index CROSS JOIN search_passage passage ON passage.id = search_index.rowid"
    return tables, "search_index.rowid", "search_index MATCH %s", [match]


def _tsvector(phrases: Sequence[Phrase], scopes: Sequence[str]) -> _Match:
    def within(scope: str, phrase: Phrase) -> str:
        return " & ".join(f"'{scope}{term}'" for term in phrase.terms) + ":*" * phrase.is_open

    match = " | ".join(f"({' & '.join(within(scope, phrase) for phrase in phrases)})" for scope in scopes)
    # A tsvector forgets positions in a long text, so the order of terms is checked in the row.
    in_order = [f" {' '.join(each.terms)}{'' if each.is_open else ' '}" for each in phrases if len(each.terms) > 1]
    condition = "passage.vector @@ %s::tsquery" + " AND strpos(' ' || passage.terms || ' ', %s) > 0" * len(in_order)
    return "search_passage passage", "passage.id", condition, [match, *in_order]


_MATCHERS: dict[str, Callable[[Sequence[Phrase], Sequence[str]], _Match]] = {"sqlite": _fts5, "postgresql": _tsvector}
