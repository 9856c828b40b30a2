import pytest
from django.http import Http404
from django.utils import timezone

from playground.branching.changes import grow
from playground.branching.grafts import Graft
from playground.compare.sending import repeat
from playground.conversations.models import Conversation
from playground.conversations.sending import Order, run_again
from playground.gemini.settings import Settings
from playground.runs.jobs import Prompt
from playground.runs.models import Turn


def test_no_branch_grows_in_a_conversation_that_was_trashed_after_the_view_looked(talk):
    reply = talk.exchange("One", "Uno")
    order, graft = Order(talk.owner, talk.connection, Settings()), Graft(talk.owner, reply.pk)
    graft.add_prompt(Prompt("Two"))
    Conversation.objects.update(trashed_at=timezone.now())
    before = Turn.objects.count()
    with pytest.raises(Http404):
        run_again(order, reply.run)
    with pytest.raises(Http404):
        repeat(order, reply.run, 2)
    with pytest.raises(Http404):
        grow(talk.conversation.pk, graft)
    assert Turn.objects.count() == before
