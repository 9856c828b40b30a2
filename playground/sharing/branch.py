"""What a link shows of its branch. The page, its updates, the preview and the file are all drawn from here."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.files.models import Attachment
from playground.gemini.protocols import read_reply
from playground.gemini.reply import Status
from playground.rendering import displayable
from playground.runs.audiences import visible_file_ids
from playground.runs.branches import Tree, files_of
from playground.runs.models import Run, Turn
from playground.runs.transcript import Entry, entries_of
from playground.runs.variables import sent_instruction
from playground.sharing.models import Link

PAGE_TURNS = 24


@dataclass(frozen=True)
class Stretch:
    entries: list[Entry]
    earlier_tip: int | None = None
    """The last turn of the page before this one."""


@dataclass(frozen=True)
class Instruction:
    text: str
    first_reply: int
    """Counted from 1."""


def branch_of(link: Link) -> list[int]:
    return Tree(link.conversation.thread_id).branch(link.tip_id)


def entries_for(link: Link, turn_ids: Sequence[int]) -> list[Entry]:
    return entries_of(turn_ids, lambda run: link.audience(), whole_branch=lambda: branch_of(link))


def last_page(link: Link, turn_ids: list[int]) -> Stretch:
    """Results go on the page that has their calls."""
    earlier, entries = turn_ids[:-PAGE_TURNS], entries_for(link, turn_ids[-PAGE_TURNS:])
    if earlier and entries[0].answers:
        earlier.append(entries.pop(0).id)
    return Stretch(entries, earlier[-1] if earlier else None)


def entries_after(link: Link, branch: list[int], since: int) -> list[Entry]:
    """A reply that waited for results is among them, as its cards now show those."""
    has_waited = Run.objects.filter(pk=since, status=Status.NEEDS_ACTION).exists()
    return entries_for(link, branch[branch.index(since) + (not has_waited) :])


def instructions_of(link: Link, branch: list[int]) -> list[Instruction]:
    """What the replies ran with: the first instruction, and each change."""
    if not link.shows_instruction:
        return []
    changes: list[Instruction] = []
    all_settings = Run.objects.filter(pk__in=branch).order_by("pk").values_list("settings", flat=True)
    for number, settings in enumerate(all_settings, start=1):
        text = displayable(sent_instruction(settings))
        if text != (changes[-1].text if changes else ""):
            changes.append(Instruction(text, number))
    return changes


def shown_files(link: Link, turn_ids: Sequence[int]) -> dict[str, Attachment]:
    files = files_of(turn_ids)
    shown: dict[str, Attachment] = {}
    for turn in Turn.objects.filter(pk__in=list(files)).order_by("pk"):
        visible = visible_file_ids(turn, files[turn.pk], link.audience())
        shown |= {id: file for id, file in files[turn.pk].items() if id in visible}
    return shown


def is_grounded(branch: list[int]) -> bool:
    stored = Turn.objects.filter(pk__in=branch).exclude(role="user").values_list("protocol", "content")
    groundings = (each.grounding for row in stored.iterator() for each in read_reply(*row).in_order())
    return any(
        grounding.queries or any(source.kind in ("web", "image", "place") for source in grounding.sources)
        for grounding in groundings
    )
