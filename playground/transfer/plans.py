"""A document as the unsaved rows of a conversation."""

import json
from dataclasses import asdict, dataclass, field

from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.conversations.titles import title_for
from playground.core import limits
from playground.files.models import Attachment
from playground.gemini.errors import Failure, Kind
from playground.gemini.json_types import JsonObject, as_objects, as_text
from playground.gemini.reply import Status
from playground.gemini.settings import Settings
from playground.rendering import displayable
from playground.runs.jobs import Prompt
from playground.runs.models import Run, Turn, TurnFile
from playground.runs.written import written_run
from playground.transfer.attachments import ImportedFiles
from playground.transfer.calls import settle_turns
from playground.transfer.document import Document, DocumentTurn, Note
from playground.transfer.drafts import SettingsChecker

Held = tuple[DocumentTurn, list[Attachment]]
_UNANSWERED = DocumentTurn("model", {"candidates": []}, status=Status.STOPPED, failure=Failure(Kind.UNANSWERED))


@dataclass
class Plan:
    title: str = ""
    draft: JsonObject = field(default_factory=dict)
    turns: list[Turn] = field(default_factory=list)
    """Parents come before their children."""
    parents: list[int | None] = field(default_factory=list)
    """For each turn, its parent's position."""
    tip: int | None = None
    runs: list[Run] = field(default_factory=list)
    files: list[TurnFile] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)


class Planner:
    def __init__(self, user: User, files: ImportedFiles) -> None:
        self._user, self._files = user, files
        self._checker = SettingsChecker(user)

    def plan(self, document: Document, may_be_a_draft: bool) -> Plan:
        """A conversation stands at a reply. So a lone prompt gets an empty one, unless it may stay a draft."""
        plan = Plan()
        positions: dict[tuple[int | None, str], int] = {}
        for line in (document, *document.branches):
            checked = self._checker.check(line.settings)
            settle_turns(line)
            held = [self._files.store(line, turn) for turn in line.turns]
            may_be_empty = may_be_a_draft and not document.branches
            if line.prompt and not (line is document and (held or may_be_empty)):
                held.append((DocumentTurn("user", {"parts": [{"text": line.prompt}]}), []))
                line.prompt = ""
            if line is document:
                plan.title = _title(document, held)
                plan.draft = checked.draft | _take_unsent(line, held, may_be_empty)
            if held[0][0].role != "user" if held else not may_be_empty:
                # Every reply answers a prompt. An empty one is never sent.
                held.insert(0, (DocumentTurn("user", {"parts": []}), []))
            if held and held[-1][0].role == "user":
                line.note(_("The last turn has no reply yet. Press Retry under it to send it."))
                held.append((_UNANSWERED, []))
            tip = self._add_line(plan, positions, held, checked.settings)
            plan.tip = tip if plan.tip is None else plan.tip
            plan.notes += line.notes + checked.notes
        return plan

    def _add_line(
        self, plan: Plan, positions: dict[tuple[int | None, str], int], held: list[Held], settings: Settings
    ) -> int | None:
        parent = None
        for stated, files in held:
            key = (parent, json.dumps([stated.status, stated.content]))
            if key not in positions:
                positions[key] = len(plan.turns)
                turn = Turn(author=self._user, role=stated.role, protocol=stated.protocol, content=stated.content)
                plan.turns.append(turn)
                plan.parents.append(parent)
                plan.files += [TurnFile(turn=turn, attachment=file) for file in files]
                if stated.role != "user":
                    failure = asdict(stated.failure) if stated.failure else None
                    plan.runs.append(written_run(turn, self._user, "imported", settings, stated.status, failure))
            parent = positions[key]
        return parent


def _take_unsent(document: Document, held: list[Held], may_empty: bool) -> JsonObject:
    """Move a last prompt from the turns to the form, unless the form could not hold it as it is."""
    texts = [document.prompt]
    files: list[Attachment] = []
    if held and (len(held) > 1 or may_empty) and _fits_the_form(*held[-1]):
        turn, files = held.pop()
        texts.insert(0, _text_of(turn))
    prompt = displayable("\n\n".join(filter(None, texts)))
    return {"prompt": prompt, "attachments": [str(file.pk) for file in files]}


def _fits_the_form(turn: DocumentTurn, files: list[Attachment]) -> bool:
    if turn.role != "user" or "answers" in turn.content:
        return False
    others = sum("text" not in part for part in as_objects(turn.content["parts"]))
    return others == len(files) <= limits.ATTACHMENTS_PER_PROMPT and len(_text_of(turn)) <= limits.PROMPT_CHARACTERS


def _text_of(turn: DocumentTurn) -> str:
    return "".join(as_text(part.get("text")) for part in as_objects(turn.content.get("parts")))


def _title(document: Document, held: list[Held]) -> str:
    opening = next((Prompt(_text_of(turn), files) for turn, files in held if turn.role == "user"), None)
    title = displayable(document.title).strip() or title_for(opening or Prompt(document.prompt))
    return title[: limits.TITLE_CHARACTERS] or _("Imported conversation")
