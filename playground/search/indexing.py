"""Keeping passages true. Writers only note a change; a search, or else the next round of chores, does the work."""

from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef

from playground.accounts.models import User
from playground.conversations.access import readable_conversations
from playground.conversations.models import Conversation
from playground.gemini.reply import Status
from playground.runs.models import Run, Turn
from playground.search.models import FIRST_TITLE_ID, PASSAGES_PER_TURN, Change, Passage
from playground.search.passages import passages_of, scope_of
from playground.search.terms import terms_of
from playground.teams.models import Team

INDEX_EVERY_SECONDS = 20
CHANGES_AT_ONCE = 50
TURNS_AT_ONCE = 100


def note_turns(thread_id: int, **signal: Any) -> None:
    Change.objects.create(thread_id=thread_id)


def note_prompt(conversation: Conversation, **signal: Any) -> None:
    note_turns(conversation.thread_id)


def note_reply(run: Run, **signal: Any) -> None:
    if not run.purpose:
        if run.settings.get("variables") and run.turn.parent_id:
            # Its prompt may have been indexed with other values.
            first = run.turn.parent_id * PASSAGES_PER_TURN
            Passage.objects.filter(pk__gte=first, pk__lt=first + PASSAGES_PER_TURN).delete()
        note_turns(run.turn.thread_id)


def note_conversation(instance: Conversation, update_fields: Collection[str] | None, **signal: Any) -> None:
    if update_fields is None or {"title", "team", "owner"}.intersection(update_fields):
        note_turns(instance.thread_id)


def note_team_ending(instance: Team, **signal: Any) -> None:
    threads = Conversation.objects.filter(team=instance).values_list("thread", flat=True)
    Change.objects.bulk_create(Change(thread_id=thread_id) for thread_id in threads)


def catch_up(user: User) -> None:
    """Index all that the user may read, and nobody else's backlog."""
    changes = Change.objects.filter(Exists(readable_conversations(user).filter(thread=OuterRef("thread_id"))))
    pending = list(changes.order_by("pk").values_list("pk", "thread_id"))
    for start in range(0, len(pending), CHANGES_AT_ONCE):
        _apply(dict(pending[start : start + CHANGES_AT_ONCE]))


def index_some() -> bool:
    """Returns whether there may be more."""
    changes = dict(Change.objects.order_by("pk").values_list("pk", "thread_id")[:CHANGES_AT_ONCE])
    if changes:
        _apply(changes)
    return len(changes) == CHANGES_AT_ONCE


def _apply(changes: dict[int, int]) -> None:
    """Text is read and split outside any transaction, so that writers wait only for the inserts."""
    conversations = Conversation.objects.filter(thread__in=set(changes.values()))
    turns = Turn.objects.filter(thread__in=set(changes.values())).exclude(run__status=Status.RUNNING)
    indexed = Passage.objects.filter(pk=OuterRef("pk") * PASSAGES_PER_TURN)
    missing = list(turns.exclude(Exists(indexed)).order_by("pk").values_list("pk", flat=True))
    for start in range(0, len(missing) or 1, TURNS_AT_ONCE):
        rows = [
            (turn.thread_id, turn.pk * PASSAGES_PER_TURN + position, _terms(text))
            for turn in Turn.objects.filter(pk__in=missing[start : start + TURNS_AT_ONCE]).order_by("pk")
            for position, text in enumerate(passages_of(turn))
        ]
        with transaction.atomic():
            _store(list(conversations.select_for_update().order_by("pk")), rows)
    Change.objects.filter(pk__in=changes).delete()


def _store(conversations: list[Conversation], rows: list[tuple[int, int, str]]) -> None:
    """Each row is a thread's id, a passage's id and its terms."""
    ids = {each.thread_id: each.pk for each in conversations}
    scopes = {each.thread_id: scope_of(each.team_id or each.owner_id) for each in conversations}
    titles = {FIRST_TITLE_ID + each.thread_id: each for each in conversations}
    stored = Passage.objects.in_bulk(titles)
    rows = [row for row in rows if row[0] in ids]
    for id, conversation in sorted(titles.items()):
        terms, scope = _terms(conversation.title), scopes[conversation.thread_id]
        if id not in stored:
            rows.append((conversation.thread_id, id, terms))
            continue
        if stored[id].terms != terms:
            Passage.objects.filter(pk=id).update(terms=terms)
        if stored[id].scope != scope:
            Passage.objects.filter(conversation=conversation).update(scope=scope)
    Passage.objects.bulk_create(
        (Passage(id=id, conversation_id=ids[thread], scope=scopes[thread], terms=terms) for thread, id, terms in rows),
        ignore_conflicts=True,
    )


def _terms(text: str) -> str:
    return " ".join(terms_of(text))
