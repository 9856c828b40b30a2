"""Changing a history. Nothing is overwritten: each change is a new branch. All raise ValidationError to refuse."""

import json
from collections.abc import Sequence
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.branching.grafts import Graft, refuse_running, settings_of
from playground.branching.reply_text import ReplyText
from playground.conversations.access import lock_editable
from playground.conversations.lanes import advance, choose_lane, places_of, start_lane
from playground.conversations.models import Conversation, FirstDraft
from playground.conversations.signals import turns_added
from playground.conversations.titles import title_for
from playground.gemini.json_types import JsonObject
from playground.gemini.reply import Status
from playground.gemini.settings import Settings
from playground.runs.branches import Tree, files_of
from playground.runs.jobs import Prompt
from playground.runs.models import Origin, Run, Thread, Turn
from playground.runs.written import reply_content
from playground.workbench.drafts import first_lanes

Example = tuple[str, str]


def branch_through(turn: Turn, tip_id: int | None) -> list[int]:
    """The branch that the page shows or, if the turn is not on that one, the turn's newest."""
    tree = Tree(turn.thread_id)
    shown = tree.branch(tip_id) if tip_id in tree else []
    return shown if turn.pk in shown else tree.branch(tree.newest_tip(turn.pk))


def edited_prompt(user: User, turn: Turn, branch: list[int], prompt: Prompt) -> Graft:
    if prompt.content() == turn.content:
        raise _unchanged()
    graft = Graft(user, turn.parent_id)
    graft.add_prompt(prompt)
    graft.carry(branch[branch.index(turn.pk) + 1 :])
    return graft


def edited_reply(user: User, run: Run, branch: list[int], passages: Sequence[str]) -> Graft:
    refuse_running(run)
    text = ReplyText(run)
    if len(passages) != len(text.passages):
        raise ValidationError(_("This reply has changed. Copy your text, cancel, and edit the reply again."))
    if not (parts := text.parts_with(passages)):
        raise ValidationError(_("Type the reply, or remove it from the history."))
    if passages == text.passages:
        raise _unchanged()
    named = json.dumps(parts)
    files = [file for id, file in files_of([run.pk])[run.pk].items() if id in named]
    graft, status = Graft(user, run.turn.parent_id), Status.NEEDS_ACTION if text.calls else Status.COMPLETE
    origin = Origin.WRITTEN if run.origin == Origin.WRITTEN else Origin.EDITED
    edited = graft.add_reply(reply_content(parts), origin, settings_of(run), status, files)
    edited.drops_signatures = run.drops_signatures
    graft.carry(branch[branch.index(run.pk) + 1 :])
    return graft


def without_turn(user: User, turn: Turn, branch: list[int]) -> Graft:
    """A call goes with its results. Any other turn goes with its whole exchange, from the prompt to the answer."""
    asked = Turn.objects.filter(pk__in=branch, role="user").values_list("pk", "content")
    results = {id for id, content in asked if "answers" in content}
    start, end = _extent(branch, results, branch.index(turn.pk))
    removed = Run.objects.filter(pk__in=branch[start:end]).only("status", "drops_signatures")
    for run in removed:
        refuse_running(run)
    kept = branch[end:]
    if not kept:
        if not start:
            raise ValidationError(_("This is the only exchange. Edit it, or start a new conversation."))
        # With nothing after it, the new branch is the reply before, alone.
        start -= 1
        kept = [branch[start]]
    graft = Graft(user, branch[start - 1] if start else None)
    graft.carry(kept)
    graft.runs[0].drops_signatures |= any(run.drops_signatures for run in removed)
    return graft


def with_examples(user: User, after: Run | None, examples: Sequence[Example], settings: Settings) -> Graft:
    if after:
        refuse_running(after)
        if after.status == Status.NEEDS_ACTION:
            raise ValidationError(_("A call is waiting. Send its result first, or put the examples at the start."))
    graft = Graft(user, after.pk if after else None)
    for asked, answered in examples:
        graft.add_prompt(Prompt(asked))
        graft.add_reply(reply_content([{"text": answered}]), Origin.WRITTEN, settings)
    return graft


@transaction.atomic
def grow(conversation_id: UUID, graft: Graft, *, goes_on: bool = False) -> None:
    """Store the graft and take its user there. If it `goes_on` from a tip, the people and lanes at that tip follow."""
    conversation = lock_editable(graft.user, pk=conversation_id)
    graft.save(conversation.thread_id)
    places = places_of(graft.user, conversation) if goes_on else []
    letters = [place.lane.letter for place in places if place.tip_id == graft.parent_id] or [""]
    for run in graft.runs if goes_on else graft.runs[-1:]:
        prompt = Turn.objects.get(children=run.pk)
        for letter in letters:
            advance(conversation, prompt, run, {}, letter)
    turns_added.send(Conversation, thread_id=conversation.thread_id)


@transaction.atomic
def start_with(conversation_id: UUID, graft: Graft, first: Example, draft: JsonObject) -> Conversation:
    """A new conversation. If a comparison was being set up, each of its lanes starts after the examples."""
    conversation = Conversation.objects.create(
        pk=conversation_id, owner=graft.user, thread=Thread.objects.create(), title=title_for(Prompt(first[0]))
    )
    graft.save(conversation.thread_id)
    saved = FirstDraft.objects.filter(owner=graft.user)
    set_up = saved.values_list("draft", flat=True).first() or {}
    chosen = set_up.get("lane", "")
    for letter, settings in (first_lanes(set_up) | {chosen: draft}).items():
        start_lane(conversation, graft.turns[-1], settings, letter)
    choose_lane(graft.user.pk, conversation, chosen)
    saved.delete()
    turns_added.send(Conversation, thread_id=conversation.thread_id)
    return conversation


def _extent(branch: list[int], results: set[int], at: int) -> tuple[int, int]:
    """The slice of the branch that goes with the turn at this place. The user's turns are at the even places."""
    users = at + at % 2
    if users < len(branch) and branch[users] in results:
        return users - 1, users + 1
    start = at - at % 2
    while start and branch[start] in results:
        start -= 2
    end = start + 2
    while end < len(branch) and branch[end] in results:
        end += 2
    return start, end


def _unchanged() -> ValidationError:
    return ValidationError(_("Nothing has changed, so there is nothing to save."))
