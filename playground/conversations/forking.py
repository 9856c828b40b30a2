from django.db import transaction
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.connections.access import default_connection, usable_connections
from playground.conversations.access import readable_conversation
from playground.conversations.lanes import choose_lane, place_of, places_of, start_lane
from playground.conversations.models import Conversation
from playground.conversations.signals import turns_added
from playground.core import limits
from playground.gemini.json_types import JsonObject
from playground.runs.copies import copied_draft
from playground.runs.forks import ThreadCopy


def fork_conversation(user: User, original: Conversation) -> Conversation:
    """A private copy, open at the branch that the user sees. Raises Http404 if they lose access meanwhile."""
    places = places_of(user, original)
    drafts = [with_usable_connection(user, copied_draft(place.settings_draft)) for place in places]
    turns = ThreadCopy(original.thread_id, user)
    with transaction.atomic():
        readable_conversation(user, original.pk)
        copy = Conversation.objects.create(owner=user, thread=turns.save(), title=_title_of_copy(original.title))
        for place, draft in zip(places, drafts, strict=True):
            start_lane(copy, turns.copy_of(place.tip_id), draft, place.lane.letter)
        if len(places) > 1:
            choose_lane(user.pk, copy, place_of(user, original).lane.letter)
        turns_added.send(Conversation, thread_id=copy.thread_id)
    return copy


def with_usable_connection(user: User, draft: JsonObject) -> JsonObject:
    if draft.get("connection") in {str(id) for id in usable_connections(user).values_list("pk", flat=True)}:
        return draft
    fallback = default_connection(user)
    return draft | {"connection": str(fallback.pk) if fallback else ""}


def _title_of_copy(title: str) -> str:
    return Truncator(_("Fork of %(title)s") % {"title": title}).chars(limits.TITLE_CHARACTERS)[
        : limits.TITLE_CHARACTERS
    ]
