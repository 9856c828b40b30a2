"""The branch that a user sees in each lane, as one document, and many such documents as a zip."""

from collections.abc import Iterable, Iterator
from urllib.parse import quote

from django.db.models import F
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.conversations.lanes import places_of
from playground.conversations.models import Conversation
from playground.files.models import Attachment
from playground.gemini.json_types import JsonObject
from playground.gemini.variables import filled_content
from playground.rendering import displayable
from playground.runs.branches import Tree, files_of
from playground.runs.models import Turn
from playground.runs.report import as_plain_text, linked
from playground.runs.sources import web_link
from playground.runs.variables import sent_values, templates_of
from playground.transfer.markdown.turns import prompt_sections, reply_sections
from playground.transfer.zip_stream import ZipStream, file_stem

_TURNS_AT_ONCE = 200


class Transcript:
    def __init__(self, user: User, conversation: Conversation, *, links_files: bool = False) -> None:
        self.files: dict[str, str] = {}
        """The hash of the file at each path that the text links to."""
        self._user, self._conversation, self._links_files = user, conversation, links_files

    def pieces(self) -> Iterator[bytes]:
        return (displayable(f"{section}\n\n").encode() for section in self._sections() if section)

    def _sections(self) -> Iterator[str]:
        places, tree = places_of(self._user, self._conversation), Tree(self._conversation.thread_id)
        yield f"# {as_plain_text(self._conversation.title)}"
        for place in places:
            if place.lane.letter:
                yield f"# {_('Lane %s') % place.lane.letter}"
            yield from self._branch(tree.branch(place.tip_id))

    def _branch(self, turn_ids: list[int]) -> Iterator[str]:
        earlier_settings: JsonObject | None = None
        for start in range(0, len(turn_ids), _TURNS_AT_ONCE):
            some = turn_ids[start : start + _TURNS_AT_ONCE]
            rows = Turn.objects.filter(pk__in=some).select_related("run").defer("run__request").order_by("pk")
            files = files_of(some)
            turns = list(rows.annotate(username=F("author__username")))
            sent = sent_values({turn.pk: templates_of(turn) for turn in turns}, turn_ids[start:])
            for turn in turns:
                values = sent.get(turn.pk, {})
                turn.content = filled_content(turn.content, values)
                mentions = {id: self._mention(file) for id, file in files[turn.pk].items()}
                if turn.role == "user":
                    yield from prompt_sections(turn, turn.username or turn.imported_name, mentions, values)
                else:
                    yield from reply_sections(turn, mentions, earlier_settings)
                    earlier_settings = turn.run.settings

    def _mention(self, file: Attachment) -> str:
        if not file.digest:
            return linked(file.name, web_link(file.uri)) if web_link(file.uri) else as_plain_text(file.uri)
        if not self._links_files:
            return f"{as_plain_text(file.name)} ({as_plain_text(file.mime_type)})"
        stem, dot, extension = file.name.rpartition(".")
        name = f"{file_stem(stem)}.{file_stem(extension)[:10]}" if dot else file_stem(file.name)
        path = f"files/{file.digest[:16]}-{name}"
        self.files[path] = file.digest
        return ("!" if file.is_picture else "") + linked(file.name, quote(path))


def markdown_zip_of(user: User, conversations: Iterable[Conversation]) -> Iterator[bytes]:
    stream = ZipStream()
    for number, conversation in enumerate(conversations, 1):
        transcript = Transcript(user, conversation, links_files=True)
        yield from stream.add(f"{number:06}-{file_stem(conversation.title)}.md", b"".join(transcript.pieces()))
        for path, digest in transcript.files.items():
            yield from stream.add_stored(path, digest)
    yield stream.close()
