"""Plays response bodies, recorded or made up, through the transport and the fold as a run does."""

import json
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

import httpx
import pytest

from playground.gemini.endpoint import Endpoint
from playground.gemini.errors import Failure, UpstreamError
from playground.gemini.media import decode_data, reference_to
from playground.gemini.protocols import ADAPTERS
from playground.gemini.reply import Text
from playground.gemini.seam import Fold
from playground.gemini.transport import exchange

ADAPTER = ADAPTERS["generate"]
KEY = "made-up-key-0123456789"

_INDEX = Path(__file__).parents[3] / "shared" / "recordings" / "index.json"
ENTRIES = {entry["file"]: entry for entry in json.loads(_INDEX.read_bytes())} if _INDEX.exists() else {}


def each_recording(is_wanted):
    """Parametrises `entry`. With no recordings there is one case, which the `recordings` fixture skips."""
    cases = [pytest.param(entry, id=file) for file, entry in ENTRIES.items() if is_wanted(entry)]
    return pytest.mark.parametrize("entry", cases if ENTRIES else [None])


@dataclass
class Played:
    fold: Fold
    texts: list[str] = field(default_factory=list)
    files: list[bytes] = field(default_factory=list)
    failure: Failure | None = None
    error_body: object = None

    @property
    def text(self):
        leading = self.fold.reply.leading
        return leading.text() if leading else ""


async def play(*pieces, status=200, headers=None, key=KEY, protocol="generate", fold=None):
    """A piece is bytes, or an exception that the connection raises at that point."""

    async def body():
        for piece in pieces:
            if isinstance(piece, Exception):
                raise piece
            yield piece

    return await play_handler(
        lambda request: httpx.Response(status, headers=headers, content=body()), key, protocol, fold
    )


async def play_handler(handler, key=KEY, protocol="generate", fold=None):
    adapter = ADAPTERS[protocol]
    played = Played(fold or adapter.new_fold())
    async with httpx.AsyncClient(transport=httpx.MockTransport(handler)) as client:
        try:
            async for text, response in exchange(client, Endpoint("http://upstream.test", key), "POST", "m", b"{}"):
                for holder, _ in adapter.media_in(response):
                    if data := decode_data(holder):
                        holder["data"] = reference_to(len(played.files))
                        played.files.append(data)
                played.texts.append(text)
                played.fold.feed(response)
        except UpstreamError as error:
            played.failure, played.error_body = error.failure, error.body
    return played


def events(*responses):
    return b"".join(f"data: {json.dumps(response, ensure_ascii=False)}\r\n\r\n".encode() for response in responses)


def cut_at_random(body, random, cuts=40):
    positions = sorted(random.sample(range(len(body)), min(cuts, len(body))))
    return [body[start:end] for start, end in pairwise([0, *positions, len(body)])]


def byte_by_byte(body):
    return [bytes([byte]) for byte in body]


def folded(*responses):
    fold = ADAPTER.new_fold()
    for response in responses:
        fold.feed(response)
    return fold


def parts_of(fold):
    return [part for candidate in fold.content()["candidates"][:1] for part in candidate["content"]["parts"]]


def as_shown(reply):
    """The reply, whatever pieces its text came in."""

    def joined(blocks):
        return [Text(block.is_thought, [block.text]) if isinstance(block, Text) else block for block in blocks]

    return replace(reply, candidates={c.index: replace(c, blocks=joined(c.blocks)) for c in reply.in_order()})
