"""One conversation of an archive as unsaved rows. Every field is checked here, and nothing is written."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.utils import timezone
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.conversations.lanes import LETTERS
from playground.conversations.models import Conversation, Shelf, Shelving
from playground.core import limits
from playground.files.models import Attachment
from playground.gemini.json_types import JsonObject
from playground.gemini.prompts import prompt_results
from playground.gemini.protocols import ADAPTERS, read_reply
from playground.gemini.seam import Message
from playground.gemini.settings import Settings
from playground.runs.copies import copied_reply
from playground.runs.events import pack
from playground.runs.models import Run, Turn
from playground.transfer.archive.checking_events import checked_events
from playground.transfer.archive.checking_files import Files
from playground.transfer.archive.checking_runs import checked_run
from playground.transfer.archive.checking_settings import checked_form, typed
from playground.transfer.archive.fields import Fields
from playground.transfer.archive.format import FORMAT, VERSION
from playground.transfer.document import UnreadableError


@dataclass
class CheckedTurn:
    turn: Turn
    parent: "CheckedTurn | None" = field(repr=False)
    files: list[Attachment]
    run: Run | None = None
    packed_events: bytes = b""


@dataclass
class CheckedLane:
    letter: str
    tip: CheckedTurn
    connection_name: str
    form: JsonObject
    is_current: bool


@dataclass
class CheckedConversation:
    conversation: Conversation
    turns: list[CheckedTurn]
    lanes: list[CheckedLane]
    unsent_prompt: str
    unsent_files: list[Attachment]
    shelving: Shelving | None

    @property
    def files(self) -> list[Attachment]:
        return list(dict.fromkeys([*(file for turn in self.turns for file in turn.files), *self.unsent_files]))


def check_version(header: Fields) -> None:
    header.choice("format", [FORMAT])
    if (version := header.count("version")) > VERSION:
        cause = _(
            "This export has format version %(given)d, and this server reads up to %(known)d. "
            "Ask its administrator to update Gemini Playground, then import it again."
        )
        raise UnreadableError(cause % {"given": version, "known": VERSION})
    if not version:
        raise header.refusal("version", _("must be at least 1"))


def checked_conversation(user: User, value: object) -> CheckedConversation:
    given = Fields(value)
    check_version(given)
    files = Files(user, given)
    turns: dict[int, CheckedTurn] = {}
    for turn in given.each("turns"):
        if (id := turn.count("id")) in turns:
            raise turn.refusal("id", _("is also that of an earlier turn"))
        if turn.has("parent") and turn.count("parent") not in turns:
            raise turn.refusal("parent", _("must be the id of an earlier turn"))
        turns[id] = _turn(user, turn, turns.get(turn.values.get("parent", -1)), files)
    conversation = Conversation(
        owner=user,
        title=" ".join(given.line("title", limits.TITLE_CHARACTERS).splitlines()) or _("Untitled"),
        created_at=given.time("created_at"),
        # One from the future would stay at the head of the list for good.
        active_at=min(given.time("active_at"), timezone.now()),
    )
    unsent = given.inner("unsent")
    prompt = typed(unsent.get("prompt", str, ""))
    shelving = _shelving(conversation, given.inner("shelf")) if given.has("shelf") else None
    lanes = _lanes(given, turns)
    return CheckedConversation(conversation, list(turns.values()), lanes, prompt, files.held_by(unsent), shelving)


def _shelving(conversation: Conversation, shelf: Fields) -> Shelving:
    name, since = shelf.choice("name", Shelf.values), shelf.time("since")
    return Shelving(conversation=conversation, user=conversation.owner, shelf=name, shelved_at=since)


def _turn(user: User, given: Fields, parent: CheckedTurn | None, files: Files) -> CheckedTurn:
    role, name = given.choice("role", ["user", "model"]), given.line("author", limits.BYLINE_CHARACTERS, "")
    is_own = name == user.username
    protocol = "generate" if role == "user" else given.choice("protocol", list(ADAPTERS), "generate")
    held = files.held_by(given)
    turn = Turn(
        author=user if is_own else None,
        byline="" if is_own else name,
        role=role,
        protocol=protocol,
        content=files.content_of(given, protocol, held),
        is_mocked=given.get("mocked", bool, False),
        created_at=given.time("created_at"),
    )
    checked = CheckedTurn(turn, parent, held)
    if role == "user":
        _check_prompt(given.inner("content"), parent)
    else:
        run = given.inner("run")
        checked.run = checked_run(user, turn, run)
        if not checked.run.origin and (parent is None or parent.run):
            raise given.refusal("parent", _("must be the prompt that the model answered"))
        checked.packed_events = pack(checked_events(run, protocol, files, is_own))
    with given.trying("content"):
        _try_content(turn, parent, is_own)
    return checked


def _check_prompt(content: Fields, parent: CheckedTurn | None) -> None:
    content.get("parts", list)
    parts = content.each("parts")
    for part in parts:
        part.get("text", str, "")
    if "answers" not in content.values:
        return
    answers = content.get("answers", list)
    if not answers or len(answers) > len(parts) or any(type(each) is not int or each < 0 for each in answers):
        raise content.refusal("answers", _("must give the position of the call that each result answers"))
    if parent is None or parent.run is None:
        raise content.refusal("answers", _("needs a reply before it"))
    for result in (part.inner("functionResponse") for part in parts[: len(answers)]):
        result.get("response", dict)
        result.get("name", str, "")
        result.get("id", str, "")
        for image in result.each("parts"):
            image.inner("inlineData").get("data", dict)


def _try_content(turn: Turn, parent: CheckedTurn | None, is_own: bool) -> None:
    """Read it as a page does, and send it as the history of either protocol."""
    history = []
    if turn.role == "model":
        turn.content = copied_reply(turn.protocol, turn.content, is_own)
        read_reply(turn.protocol, turn.content)
    elif (results := prompt_results(turn.content)) and parent:
        answered = frozenset(result.position for result in results)
        history.append(Message("model", parent.turn.content, True, parent.turn.protocol, answered))
    history.append(Message(turn.role, turn.content, True, turn.protocol))
    for protocol, adapter in ADAPTERS.items():
        adapter.build_request(Settings(protocol=protocol), history)


def _lanes(conversation: Fields, turns: dict[int, CheckedTurn]) -> list[CheckedLane]:
    given = conversation.each("lanes")
    if not 1 <= len(given) <= limits.LANES:
        raise conversation.refusal("lanes", _("must list 1 to %d lanes") % limits.LANES)
    current = next((lane for lane in given if lane.get("current", bool, False)), given[0])
    lanes: list[CheckedLane] = []
    for lane in given:
        if (tip := turns.get(lane.count("tip"))) is None:
            raise lane.refusal("tip", _("must be the id of a turn"))
        letter = lane.choice("letter", _free_letters(lanes)) if len(given) > 1 else ""
        lanes.append(CheckedLane(letter, tip, lane.get("connection", str, ""), checked_form(lane), lane is current))
    return lanes


def _free_letters(lanes: Sequence[CheckedLane]) -> list[str]:
    return [letter for letter in LETTERS if all(lane.letter != letter for lane in lanes)]
