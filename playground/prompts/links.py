"""Which prompt a conversation was opened from or last saved to. Before its first run, the draft remembers."""

from typing import Any

from playground.accounts.models import User
from playground.conversations.models import Conversation, first_drafts_of
from playground.core.prepared import first
from playground.prompts.models import Link, Prompt
from playground.runs.models import Turn
from playground.workbench.drafts import change_first_draft

DRAFT_KEY = "library_prompt"


def link(user: User, conversation: Conversation | None, prompt: Prompt) -> None:
    if conversation:
        Link.objects.update_or_create(conversation=conversation, defaults={"prompt": prompt})
    else:
        change_first_draft(user, {DRAFT_KEY: str(prompt.pk)})


def linked_id(user_id: int, conversation: Conversation | None) -> str:
    if conversation:
        return str(Link.objects.filter(conversation=conversation).values_list("prompt", flat=True).first() or "")
    saved = first(first_drafts_of(user_id))
    return str(saved.draft.get(DRAFT_KEY, "")) if saved else ""


def link_first_run(conversation: Conversation, prompt: Turn, **kwargs: Any) -> None:
    # Only a conversation that has just begun has no turn to be followed from.
    if prompt.parent_id or "followed_from" in kwargs:
        return
    if (id := linked_id(conversation.owner_id, None)) and Prompt.objects.filter(pk=id).exists():
        Link.objects.get_or_create(conversation=conversation, defaults={"prompt_id": id})
