"""Reading conversations for an export: many short ones in the same few queries, and a long one alone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from django.db.models import Count, F

from playground.accounts.models import User
from playground.conversations.lanes import Place, places_in_each
from playground.conversations.models import Conversation, Shelving
from playground.files.models import Attachment
from playground.runs.events import Progress
from playground.runs.forks import replies_so_far
from playground.runs.models import Turn, TurnFile

_TURNS_AT_ONCE = 100


@dataclass(frozen=True)
class Loaded:
    conversation: Conversation
    places: list[Place]
    turns: list[Turn]
    shelving: Shelving | None
    authors: dict[int, str]
    running: dict[int, Progress]
    files: dict[int, list[Attachment]]
    """These three are by turn."""


def load_each(user: User, conversations: Iterable[Conversation]) -> Iterator[Loaded]:
    """One that has just been deleted is left out."""
    rest = iter(conversations)
    while some := list(islice(rest, _TURNS_AT_ONCE)):
        turns = Turn.objects.filter(thread__in=[each.thread_id for each in some])
        counts = dict(turns.order_by().values_list("thread").annotate(Count("pk")))
        batch: list[Conversation] = []
        held = 0
        for conversation in some:
            count = counts.get(conversation.thread_id, 0)
            if batch and held + count > _TURNS_AT_ONCE:
                yield from _load(user, batch)
                batch, held = [], 0
            batch.append(conversation)
            held += count
        yield from _load(user, batch)


def _load(user: User, conversations: list[Conversation]) -> Iterator[Loaded]:
    thread_ids = [conversation.thread_id for conversation in conversations]
    # In this order, whatever a lane or a turn names has been stored by the time that it is read.
    places = places_in_each(user, conversations)
    rows = Turn.objects.filter(thread__in=thread_ids).select_related("run__log").order_by("pk")
    turns: defaultdict[int, list[Turn]] = defaultdict(list)
    authors: dict[int, str] = {}
    for turn in rows.annotate(username=F("author__username")):
        turns[turn.thread_id].append(turn)
        authors[turn.pk] = turn.username or turn.byline
    running = replies_so_far(turn for each in turns.values() for turn in each)
    files: defaultdict[int, list[Attachment]] = defaultdict(list)
    for link in TurnFile.objects.filter(turn__thread__in=thread_ids).select_related("attachment"):
        files[link.turn_id].append(link.attachment)
    shelved = {each.conversation_id: each for each in Shelving.objects.filter(user=user, conversation__in=places)}
    for each in conversations:
        if places[each.pk] and (own := turns[each.thread_id]):
            held = {turn.pk: files[turn.pk] for turn in own}
            yield Loaded(each, places[each.pk], own, shelved.get(each.pk), authors, running, held)
