"""Turns as a page lists them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from django.db.models import F
from django.utils import translation
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString

from playground.files.models import Attachment
from playground.gemini.json_types import JsonObject
from playground.gemini.prompts import prompt_results, prompt_text
from playground.gemini.reply import Status
from playground.gemini.variables import Values, filled_content, pieces
from playground.rendering import displayable
from playground.runs.audiences import Audience
from playground.runs.branches import Tree, files_of
from playground.runs.call_cards import AnsweredScene
from playground.runs.models import Origin, Run, Turn
from playground.runs.presentation import render_stored, render_whole
from playground.runs.variables import sent_values, templates_of

AudienceOf = Callable[[Run], Audience]


@dataclass(frozen=True)
class Pager:
    position: int
    count: int
    previous: int | None
    next: int | None
    first: int


@dataclass(frozen=True)
class Contrast:
    """The settings of a reply, and of the sibling at `position`: the one before it, or else the one after."""

    own: JsonObject
    other: JsonObject
    position: int


@dataclass(frozen=True)
class Entry:
    id: int
    reply: SafeString | None = None
    text: str = ""
    attachments: Sequence[Attachment] = ()
    pager: Pager | None = None
    answers: int | None = None
    """For a turn of results: the reply whose cards show them."""
    author_id: int | None = None
    author_name: str = ""
    contrast: Contrast | None = None
    template: str = ""
    """What was typed, if it may have places for variables."""
    values: Values = field(default_factory=dict)
    """Those that were sent in it."""

    @property
    def marked_text(self) -> SafeString:
        """A prompt as it was sent, with its values marked."""
        markup = (
            format_html('<mark class="value" title="{}">{}</mark>', name, displayable(text)) if name else escape(text)
            for text, name in pieces(self.text, self.values)
        )
        return SafeString("".join(markup))


def entries_of(
    turn_ids: Sequence[int],
    audience_of: AudienceOf,
    tree: Tree | None = None,
    whole_branch: Callable[[], Sequence[int]] | None = None,
) -> list[Entry]:
    """Consecutive turns of one branch. Without a tree, nothing says that there are other branches.

    `whole_branch` is asked only if there are templates, whose values may be those of a later reply.
    """
    rows = Turn.objects.filter(pk__in=turn_ids).select_related("run").defer("run__settings", "run__request")
    turns = list(rows.annotate(author_name=F("author__username")).order_by("pk"))
    files = files_of(turn_ids)
    templates = {turn.pk: texts for turn in turns if (texts := templates_of(turn))}
    values = sent_values(templates, whole_branch() if templates and whole_branch else turn_ids)
    entries = []
    for turn, following in zip_longest(turns, turns[1:]):
        if turn.role != "user":
            turn.content = filled_content(turn.content, values.get(turn.pk, {}))
        if following and turn.role != "user" and turn.run.status == Status.NEEDS_ACTION:
            entry = Entry(turn.pk, _answered_reply(turn, following, files, audience_of(turn.run)))
        else:
            entry = entry_for(turn, files[turn.pk], audience_of)
        if turn.pk in templates:
            template = entry.text or displayable("\n".join(templates[turn.pk]))
            entry = replace(entry, template=template, values=values.get(turn.pk, {}))
        pager = pager_of(tree.siblings(turn.pk), turn.pk) if tree else None
        entries.append(
            replace(entry, pager=pager, author_id=turn.author_id, author_name=turn.author_name or turn.imported_name)
        )
    return _with_contrasts(entries)


def _with_contrasts(entries: list[Entry]) -> list[Entry]:
    pagers = {entry.id: entry.pager for entry in entries if entry.reply and entry.pager}
    others = {id: pager.previous or pager.next for id, pager in pagers.items()}
    runs = Run.objects.filter(pk__in=[*others, *others.values()]).exclude(origin=Origin.WRITTEN)
    settings: dict[int | None, JsonObject] = dict(runs.values_list("pk", "settings"))
    contrasts = {
        id: Contrast(settings[id], settings[other], pagers[id].position - 1 or 2)
        for id, other in others.items()
        if id in settings and other in settings
    }
    return [replace(entry, contrast=contrasts.get(entry.id)) for entry in entries]


def entry_for(turn: Turn, files: dict[str, Attachment], audience_of: AudienceOf) -> Entry:
    if turn.role != "user":
        return Entry(turn.pk, render_stored(turn.run, files, audience_of(turn.run)), author_id=turn.author_id)
    if "answers" in turn.content:
        return Entry(turn.pk, answers=turn.parent_id, author_id=turn.author_id)
    return Entry(turn.pk, None, displayable(prompt_text(turn.content)), list(files.values()), author_id=turn.author_id)


def stored_reply(run: Run, audience: Audience) -> SafeString:
    with translation.override(audience.language):
        return render_stored(run, files_of([run.pk])[run.pk], audience)


def _answered_reply(
    turn: Turn, following: Turn, files: Mapping[int, dict[str, Attachment]], audience: Audience
) -> SafeString:
    scene = AnsweredScene.stored(
        turn.run,
        files[turn.pk],
        audience=audience,
        results=prompt_results(following.content),
        result_files=files[following.pk],
        is_mocked=following.is_mocked,
    )
    return render_whole(scene)


def pager_of(siblings: list[int], turn_id: int) -> Pager | None:
    if len(siblings) == 1:
        return None
    position = siblings.index(turn_id) + 1
    padded = [None, *siblings, None]
    return Pager(position, len(siblings), padded[position - 1], padded[position + 1], siblings[0])
