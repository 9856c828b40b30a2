"""Gives users many short conversations, straight in the database. It needs Django to be set up."""

import random

from django.db import transaction
from django.db.models import F

from benchmarks.driver.prose import varied_text
from playground.accounts.models import User
from playground.conversations.lanes import unsaved_place
from playground.conversations.models import Conversation, Lane, Seat
from playground.gemini.prompts import prompt_content
from playground.gemini.settings import Settings
from playground.runs.models import Origin, Thread, Turn
from playground.runs.written import reply_content, store_written, written_run

MODEL = "gemini-3.5-flash"


@transaction.atomic
def add_collections(counts: dict[str, int]) -> None:
    """By username. Each conversation is a prompt and its reply, and is not indexed for search."""
    for username, count in counts.items():
        chance, user = random.Random(count), User.objects.get(username=username)
        threads = Thread.objects.bulk_create(Thread() for _ in range(count))
        replies = Turn.objects.bulk_create(
            Turn(thread=thread, author=user, role=role, content=content)
            for thread in threads
            for role, content in (
                ("user", prompt_content(varied_text(chance, chance.randint(5, 50)))),
                ("model", reply_content([{"text": varied_text(chance, chance.randint(30, 300))}])),
            )
        )[1::2]
        Turn.objects.filter(author=user, role="model").update(parent=F("pk") - 1)
        store_written([written_run(reply, user, Origin.IMPORTED, Settings(model=MODEL)) for reply in replies])
        conversations = Conversation.objects.bulk_create(
            Conversation(owner=user, thread=thread, title=varied_text(chance, 5)) for thread in threads
        )
        places = [
            unsaved_place(conversation, reply.pk, {"model": MODEL}, "")
            for conversation, reply in zip(conversations, replies, strict=True)
        ]
        Lane.objects.bulk_create(place.lane for place in places)
        Seat.objects.bulk_create(place.seat for place in places)
