import json
from collections.abc import Iterable, Iterator

from django.utils import timezone

from playground.accounts.models import User
from playground.conversations.models import Conversation
from playground.gemini.json_types import JsonObject
from playground.transfer.archive.describing import Describer
from playground.transfer.archive.format import CONVERSATIONS, FILES, HEADER, MANIFEST
from playground.transfer.archive.loading import load_each
from playground.transfer.zip_stream import ZipStream, file_stem


def archive_of(user: User, conversations: Iterable[Conversation]) -> Iterator[bytes]:
    """A zip, piece by piece. One long conversation or a few short ones are in memory, and no file ever is."""
    stream, describer = ZipStream(), Describer(user)
    yield from stream.add(MANIFEST, _encoded(HEADER | {"exported_at": timezone.now().isoformat(timespec="seconds")}))
    for number, loaded in enumerate(load_each(user, conversations), 1):
        described = describer.describe(loaded)
        name = f"{CONVERSATIONS}{number:06}-{file_stem(loaded.conversation.title)}.json"
        yield from stream.add(name, _encoded(described))
        for digest in (file["sha256"] for file in described["files"] if "sha256" in file):
            yield from stream.add_stored(f"{FILES}{digest}", digest)
    yield stream.close()


def _encoded(value: JsonObject) -> bytes:
    # UTF-8 has no lone surrogates. Python's escape for one is also JSON's.
    return json.dumps(value, ensure_ascii=False).encode("utf-8", "backslashreplace") + b"\n"
