"""Who a reply is drawn for. What an audience may not see is left out before anything is rendered."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Self, cast

from django.conf import settings

from playground.gemini.protocols import read_reply
from playground.gemini.reply import Block, Media, Text, Unknown
from playground.runs.models import Run, Turn

Kind = Literal["author", "member", "link"]


@dataclass(frozen=True)
class Audience:
    """All the viewers who get the same HTML.

    The author asked for the reply, and alone gets Search Suggestions, as Google's terms require. A link's audience
    gets no figures, buttons or upstream error messages, and its files by URLs relative to the link's own.
    """

    kind: Kind
    language: str = settings.LANGUAGE_CODE
    shows_thinking: bool = True

    @classmethod
    def of_reader(cls, user_id: int, run: Run, language: str = settings.LANGUAGE_CODE) -> Self:
        return cls("author" if run.user_id == user_id else "member", language)

    @classmethod
    def from_key(cls, key: str) -> Self:
        kind, language, thinking = key.split(".")
        return cls(cast(Kind, kind), language, thinking == "thinking")

    @property
    def key(self) -> str:
        return f"{self.kind}.{self.language}.{'thinking' if self.shows_thinking else 'plain'}"

    @property
    def is_author(self) -> bool:
        return self.kind == "author"

    @property
    def is_link(self) -> bool:
        return self.kind == "link"

    def sees(self, block: Block) -> bool:
        if isinstance(block, Text | Media):
            return self.shows_thinking or not block.is_thought
        # An unknown block is raw wire data, and may hold anything.
        return not (self.is_link and isinstance(block, Unknown))


AUTHOR = Audience("author")


def visible_file_ids(turn: Turn, attachment_ids: Iterable[str], audience: Audience) -> set[str]:
    """Those of a stored turn's files that the audience is shown."""
    if turn.role == "user":
        return set(attachment_ids)
    blocks = (block for each in read_reply(turn.protocol, turn.content).in_order() for block in each.blocks)
    shown = {block.attachment_id for block in blocks if isinstance(block, Media) and audience.sees(block)}
    return shown.intersection(attachment_ids)
