from typing import Any
from uuid import UUID

from playground.accounts.models import User
from playground.conversations.access import readable_conversations
from playground.runs.models import TurnFile


def files_in_readable_turns(user: User, ids: list[UUID], **kwargs: Any) -> list[UUID]:
    threads = readable_conversations(user).values("thread")
    return list(
        TurnFile.objects.filter(attachment__in=ids, turn__thread__in=threads).values_list("attachment", flat=True)
    )
