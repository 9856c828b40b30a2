"""One page of what a user's query finds, by conversation."""

from dataclasses import dataclass, field
from uuid import UUID

from playground.accounts.models import User
from playground.conversations.access import readable_conversations
from playground.conversations.models import Conversation
from playground.conversations.shelves import shelf_for
from playground.runs.models import Turn
from playground.search.backends import matching_passages
from playground.search.indexing import catch_up
from playground.search.models import FIRST_TITLE_ID, PASSAGES_PER_TURN
from playground.search.passages import passages_of, scope_of
from playground.search.query import parse
from playground.search.snippets import Piece, marked, pattern_for, snippet
from playground.teams.models import Membership

PAGE_SIZE = 20
LAST_ID = 2**63 - 1


@dataclass(frozen=True)
class Hit:
    turn: Turn
    snippet: list[Piece]


@dataclass(frozen=True)
class Result:
    conversation: Conversation
    title: list[Piece]
    hits: dict[int, Hit] = field(default_factory=dict)


@dataclass(frozen=True)
class Found:
    results: list[Result]
    more_before: int | None = None


def find(user: User, query: str, before: int | None = None) -> Found:
    if not (phrases := parse(query)):
        return Found([])
    catch_up(user)
    teams = Membership.objects.filter(user=user).values_list("team", flat=True)
    scopes, readable = [scope_of(user.pk), *map(scope_of, teams)], readable_conversations(user)
    matches = matching_passages(phrases, scopes, readable, before or LAST_ID, PAGE_SIZE + 1)
    page, pattern = matches[:PAGE_SIZE], pattern_for(phrases)

    described = Conversation.objects.select_related("team").annotate(shelf=shelf_for(user))
    conversations = described.in_bulk({conversation_id for _, conversation_id in page})
    turns = Turn.objects.in_bulk({id // PASSAGES_PER_TURN for id, _ in page if id < FIRST_TITLE_ID})
    results: dict[UUID, Result] = {}
    for id, conversation_id in page:
        if not (conversation := conversations.get(conversation_id)):
            continue
        if conversation_id not in results:
            results[conversation_id] = Result(conversation, marked(conversation.title, pattern))
        hits, (turn_id, position) = results[conversation_id].hits, divmod(id, PASSAGES_PER_TURN)
        if turn := turns.get(turn_id):
            hits[turn_id] = Hit(turn, snippet(passages_of(turn)[position], pattern))
    return Found(list(results.values()), page[-1][0] if len(matches) > PAGE_SIZE else None)
