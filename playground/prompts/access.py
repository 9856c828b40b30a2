"""Who may read, change and take away a prompt. Forbidden and absent get the same answer."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from playground.accounts.models import User
from playground.prompts.models import Prompt, Version


def readable_versions(user: User) -> QuerySet[Version]:
    return Version.objects.filter(prompt__in=Prompt.readable(user)).select_related("prompt")


def readable_version(user: User, id: int) -> Version:
    return get_object_or_404(readable_versions(user).select_related("author", "prompt__team"), pk=id)


def locked(prompts: QuerySet[Prompt], id: UUID) -> Prompt:
    """Changes to one prompt take turns. Access is read only once the lock is held."""
    Prompt.objects.select_for_update().filter(pk=id).exists()
    return get_object_or_404(prompts, pk=id)


def files_in_readable_versions(user: User, ids: list[UUID], **kwargs: Any) -> list[UUID]:
    held = Version.attachments.through.objects.filter(attachment__in=ids, version__prompt__in=Prompt.readable(user))
    return list(held.values_list("attachment", flat=True))
