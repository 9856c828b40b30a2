"""What the reader is told, and what it gives back."""

from dataclasses import dataclass, field
from typing import NamedTuple


class UnreadableError(Exception):
    """Its text names the cause, and what to do."""


@dataclass(frozen=True)
class Choices:
    """The user's corrections. What is left empty is told from the content."""

    encoding: str = ""
    delimiter: str = ""
    plain_quotes: bool = False
    sheet: int | None = None
    # A line of the file, or 0 for no header.
    header: int | None = None
    skip: int | None = None


@dataclass
class Findings:
    """How a file is being read. It is filled in step by step, so a refusal still shows what can be corrected."""

    format: str = ""
    encoding: str = ""
    delimiter: str = ""
    sheets: list[str] = field(default_factory=list)
    sheet: int | None = None
    header: int | None = None
    skip: int | None = None
    notes: list[str] = field(default_factory=list)


class Record(NamedTuple):
    """A row as the file has it, with the line on which it starts."""

    line: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    columns: list[str]
    records: list[Record]

    @property
    def rows(self) -> list[list[str]]:
        return [record.cells for record in self.records]
