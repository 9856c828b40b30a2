"""What a reader makes of a foreign file, before anything is stored."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from uuid import uuid4

from playground.gemini.errors import Failure
from playground.gemini.json_types import JsonObject
from playground.gemini.prompts import inline_part
from playground.gemini.reply import Status
from playground.gemini.settings import Settings


class UnreadableError(Exception):
    """`cause` is a sentence for the user. It never quotes the input, which may hold a key."""

    def __init__(self, cause: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(cause)
        self.cause, self.line, self.column = cause, line, column


@dataclass(frozen=True)
class Note:
    """A sentence of the report, about something that was not carried over as it stood. It holds no secret."""

    text: str


@dataclass(frozen=True)
class Blob:
    data: bytes
    mime_type: str
    name: str = ""


@dataclass
class DocumentTurn:
    role: str
    """user or model."""
    content: JsonObject
    """As `Turn.content`. Media refers to a key of the document's `blobs`."""
    protocol: str = "generate"
    status: Status = Status.COMPLETE
    failure: Failure | None = None


@dataclass
class Lineage:
    """The other files that AI Studio says a file branches from and into. Each is a name, by its `promptId`."""

    parents: dict[str, str] = field(default_factory=dict)
    children: dict[str, str] = field(default_factory=dict)


@dataclass
class Document:
    """One line of turns. A last user turn stays in `turns`: storing makes it the unsent prompt, with its files."""

    title: str = ""
    """Empty to take the file's name, or else the first prompt."""
    settings: Settings = field(default_factory=Settings)
    turns: list[DocumentTurn] = field(default_factory=list)
    blobs: dict[str, Blob] = field(default_factory=dict)
    prompt: str = ""
    """Typed but not sent, where a format keeps that apart from its turns."""
    notes: list[Note] = field(default_factory=list)
    branches: list["Document"] = field(default_factory=list)
    """Other lines of the same conversation. The turns that they start with in common are stored once."""
    lineage: Lineage = field(default_factory=Lineage)

    def note(self, text: str) -> None:
        self.notes.append(Note(text))

    def keep(self, data: bytes, mime_type: str, name: str = "") -> str:
        """The id under which a turn refers to these bytes, by `gemini.media.reference_to`."""
        id = str(uuid4())
        self.blobs[id] = Blob(data, mime_type, name)
        return id

    def media_part(self, data: bytes, mime_type: str, name: str = "") -> JsonObject:
        return inline_part(self.keep(data, mime_type, name), mime_type)

    def add_prompt(self, parts: Iterable[JsonObject]) -> None:
        """Parts as GenerateContent has them. Storing works out which call each `functionResponse` answers."""
        self.turns.append(DocumentTurn("user", {"parts": list(parts)}))

    def add_reply(self, parts: Iterable[JsonObject], **candidate: object) -> DocumentTurn:
        """`candidate` has further fields of a GenerateContent candidate, such as `groundingMetadata`."""
        fields = {"content": {"role": "model", "parts": list(parts)}, "finishReason": "STOP"} | candidate
        self.turns.append(DocumentTurn("model", {"candidates": [fields]}))
        return self.turns[-1]
