"""Telling a link's open pages what has changed."""

from functools import partial
from typing import Any
from uuid import UUID

from asgiref.sync import async_to_sync
from django.db import transaction
from django.db.models import Q
from django.template.loader import render_to_string

from playground.accounts.models import User
from playground.conversations.models import Conversation
from playground.core.live import layer, push, send_after_commit
from playground.core.prepared import prepared
from playground.gemini.reply import Status
from playground.runs.models import Run, Turn
from playground.sharing.branch import PAGE_TURNS, Stretch, branch_of, entries_after, instructions_of, last_page
from playground.sharing.models import Link

UNFINISHED = (Status.FAILED, Status.INTERRUPTED, Status.STOPPED, Status.BLOCKED, Status.TRUNCATED)
_any_live_link = prepared(lambda id: Link.objects.filter(conversation=id, is_live=True).values("pk")[:1])


def link_group(link_id: UUID) -> str:
    return f"link.{link_id}"


def close_sockets(link_id: UUID) -> None:
    send_after_commit(link_group(link_id), {"type": "access.changed"})


def update_since(link: Link, since: int | None) -> dict[str, str]:
    """The push for a page that has the branch up to that turn. One that is far behind starts over."""
    branch = branch_of(link)
    if since is not None and since in branch[-PAGE_TURNS:]:
        stretch = Stretch(entries_after(link, branch, since))
    else:
        since, stretch = None, last_page(link, branch)
    turns = render_to_string("sharing/_turns.html", vars(stretch))
    instructions = render_to_string("sharing/_instructions.html", {"instructions": instructions_of(link, branch)})
    return push(grown={"tip": link.tip_id, "since": since, "turns": turns, "instructions": instructions})


def follow_branch(conversation: Conversation, prompt: Turn, run: Run, **signal: Any) -> None:
    """Move live links on, to the first prompt after their tip or to a retry of a tip that has no whole answer."""
    if not _any_live_link(conversation):
        return
    is_retried = Q(tip__parent=prompt, tip__run__status__in=UNFINISHED)
    if "answers" in prompt.content:
        # Results that the upstream refused are given again beside the first ones.
        is_retried |= Q(tip__parent__parent=prompt.parent_id, tip__run__status=Status.FAILED)
    # An edit of an unfinished reply is another branch, and no retry.
    goes_on = Q(tip=prompt.parent_id) if run.origin else is_retried | Q(tip=prompt.parent_id)
    links = conversation.links.open().filter(goes_on, is_live=True)
    if (followed_from := signal.get("followed_from")) is not None:
        links = links.filter(tip__in=followed_from)
    for link in links:
        if link.tip_id == prompt.parent_id and _has_other_versions(prompt, run):
            continue
        if Link.objects.filter(pk=link.pk, tip=link.tip_id).update(tip=run.pk):
            link.tip_id = run.pk
            transaction.on_commit(partial(_announce, link, prompt.parent_id, run.worker), robust=True)


def withdraw_access(user: User | None = None, **signal: Any) -> None:
    links = Link.objects.open().filter(Q(conversation__owner=user) if user else Q(is_public=True))
    for link_id in links.values_list("pk", flat=True):
        close_sockets(link_id)


def close_trashed(conversation: Conversation, **signal: Any) -> None:
    for link_id in conversation.links.open().values_list("pk", flat=True):
        close_sockets(link_id)


def close_deleted(instance: Link, **signal: Any) -> None:
    close_sockets(instance.pk)


def _has_other_versions(prompt: Turn, run: Run) -> bool:
    versions = Turn.objects.filter(parent__in=[prompt.parent_id, prompt.pk])
    return versions.exclude(pk__in=[prompt.pk, run.pk]).exists()


def _announce(link: Link, since: int | None, worker: str) -> None:
    """The turns are drawn here, once, and the message has all that a socket needs to follow the reply."""
    message = update_since(link, since) | {"type": "link.grew", "tip": link.tip_id, "worker": worker}
    async_to_sync(layer().group_send)(link_group(link.pk), message)
