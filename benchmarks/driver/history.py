"""Gives a user a long past, straight in the database. It needs Django to be set up."""

import random
from datetime import timedelta
from decimal import Decimal

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from benchmarks.driver.prose import varied_text
from playground.accounts.models import User
from playground.conversations.lanes import start_lane
from playground.conversations.models import Conversation
from playground.gemini.prompts import prompt_content
from playground.gemini.settings import Settings
from playground.runs.models import Origin, Spending, Thread, Turn
from playground.runs.written import reply_content, store_written, written_run
from playground.search.indexing import index_some
from playground.teams.models import Membership, Role, Team

TURNS_PER_CONVERSATION = 20
DAYS = 90
MODELS = ("gemini-3.5-flash", "gemini-3.1-pro-preview", "gemini-2.5-flash", "gemini-2.5-flash-lite")


def add_history(username: str, turn_count: int) -> None:
    """A tenth of the conversations are a teammate's, and a fifth are shared with their team."""
    chance, now = random.Random(turn_count), timezone.now()
    user = User.objects.get(username=username)
    teammate = User.objects.get_or_create(username=f"{username}-teammate")[0]
    team = Team.objects.get_or_create(name=username)[0]
    for member, role in ((user, Role.OWNER), (teammate, Role.EDITOR)):
        Membership.objects.get_or_create(team=team, user=member, role=role)

    def add_conversation(owner: User, shared_with: Team | None) -> None:
        at, model = now - timedelta(days=chance.uniform(0, DAYS)), chance.choice(MODELS)
        thread = Thread.objects.create()
        turns = Turn.objects.bulk_create(
            Turn(thread=thread, author=owner, role=role, content=content, created_at=at)
            for _ in range(TURNS_PER_CONVERSATION // 2)
            for role, content in (
                ("user", prompt_content(varied_text(chance, chance.randint(5, 50)))),
                ("model", reply_content([{"text": varied_text(chance, chance.randint(30, 300))}])),
            )
        )
        Turn.objects.filter(thread=thread, pk__gt=turns[0].pk).update(parent=F("pk") - 1)
        store_written([written_run(turn, owner, Origin.IMPORTED, Settings(model=model)) for turn in turns[1::2]])
        Spending.objects.bulk_create(
            Spending(
                user=owner,
                team_id=shared_with.pk if shared_with else None,
                model=chance.choice(MODELS),
                input_tokens=chance.randint(10, 5000),
                output_tokens=chance.randint(50, 500),
                cost=Decimal(chance.randint(1, 9000)) / 10**6,
                first_token_ms=chance.randint(200, 900),
                total_ms=chance.randint(1000, 9000),
                spent_at=at,
            )
            for _ in turns[1::2]
        )
        conversation = Conversation.objects.create(
            owner=owner, team=shared_with, thread=thread, title=varied_text(chance, 5), active_at=at
        )
        start_lane(conversation, turns[-1], {"model": model})

    with transaction.atomic():
        for number in range(turn_count // TURNS_PER_CONVERSATION):
            add_conversation(user if number % 10 else teammate, None if number % 5 else team)
        while index_some():
            pass
