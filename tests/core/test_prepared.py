from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection

from playground.accounts.models import User
from playground.conversations.models import Conversation
from playground.core.prepared import first, prepared
from playground.runs.models import Thread


def conversation_of(name):
    owner = User.objects.create(username=name)
    return Conversation.objects.create(owner=owner, thread=Thread.objects.create(), title=name)


@pytest.mark.django_db
def test_a_query_is_built_once_and_answers_for_each_calls_arguments():
    builds = []

    @prepared
    def owned(owner, id, since):
        builds.append(owner)
        return Conversation.objects.filter(active_at__gte=since, pk=id, owner=owner).select_related("owner")

    ada, bob = conversation_of("ada"), conversation_of("bob")
    for each in (ada, bob):
        [found] = owned(each.owner, each.pk, each.active_at)
        assert (found.pk, found.active_at, found.owner.username) == (each.pk, each.active_at, each.title)
    assert owned(ada.owner, bob.pk, ada.active_at) == []
    assert owned(ada.owner_id, ada.pk, ada.active_at + timedelta(microseconds=1)) == []
    assert first(owned(2**63, ada.pk, ada.active_at)) is None
    assert len(builds) == 1


@pytest.mark.django_db(transaction=True)
def test_each_thread_asks_on_its_own_connection():
    titles = prepared(lambda title: Conversation.objects.filter(title=title).values_list("title", flat=True))
    names = [conversation_of(name).title for name in ("ada", "bob", "o'%s")]

    def ask(name):
        try:
            return titles(name)
        finally:
            connection.close()

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(ask, names * 10)) == [[name] for name in names * 10]


def test_a_named_argument_is_refused_rather_than_kept_for_the_next_caller():
    titled = prepared(lambda title: Conversation.objects.filter(title=title))
    with pytest.raises(TypeError, match="named argument"):
        titled(title="ada")
