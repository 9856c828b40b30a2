"""What a shell would make of a command's text, with the place that each piece came from."""

from dataclasses import dataclass, field

from playground.schemas.reading import JsonMistake
from playground.transfer.document import UnreadableError


@dataclass
class Word:
    start: int
    pieces: list[tuple[int, str]] = field(default_factory=list)
    """Each piece of the word's text, after its position in the command."""
    splices: list[tuple[int, str]] = field(default_factory=list)
    """The pieces that stand for a variable, or for the output of another command."""

    @property
    def text(self) -> str:
        return "".join(text for _, text in self.pieces)

    def add(self, position: int, text: str) -> None:
        self.pieces.append((position, text))

    def splice(self, position: int, text: str) -> None:
        self.add(position, text)
        self.splices.append((position, text))

    def origin(self, index: int) -> int:
        """The position in the command of a character of the text, or of its end."""
        end = self.start
        for position, text in self.pieces:
            if index < len(text):
                return position + index
            index, end = index - len(text), position + len(text)
        return end

    def after(self, length: int) -> "Word":
        rest = Word(self.origin(length), splices=self.splices)
        for position, text in self.pieces:
            if length < len(text):
                rest.add(position + length, text[length:])
            length = max(0, length - len(text))
        return rest


@dataclass
class Statement:
    words: list[Word] = field(default_factory=list)
    heredoc: Word | None = None
    output_file: str = ""


def unreadable_at(command: str, position: int, cause: str) -> UnreadableError:
    place = JsonMistake.at(command, position, cause)
    return UnreadableError(cause, place.line, place.column)
