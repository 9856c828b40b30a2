"""Token counts without asking the upstream. They are rough: Gemini's tokenizer is not public."""

from collections.abc import Mapping
from math import ceil
from typing import NamedTuple

from playground.gemini.extra import spelling
from playground.gemini.media import referenced_id
from playground.gemini.reply import Media, Reply, Text
from playground.gemini.seam import Request

IMAGE_TOKENS = 1120
# Nothing says how large the file behind a URL is.
LINK_TOKENS = 10_000
# From usual bit rates and page sizes, as a file's length in seconds or pages is not known.
_BYTES_PER_TOKEN = {"audio": 500, "video": 800, "application/pdf": 50}
_BYTES_PER_TEXT_TOKEN = 4
_UNCOUNTED = {"thoughtsignature", "signature", "generationconfig", "safetysettings", "webhookconfig", "headers"}
_SCHEMAS = {"responseschema", "responsejsonschema"}


class FileSize(NamedTuple):
    mime_type: str
    size: int


def estimate_input_tokens(request: Request, files: Mapping[str, FileSize]) -> int:
    """`files` has the attachments that the request refers to, by id. Stored history is billed, so it counts."""
    return estimate_tokens((request.replay or request).body, files)


def estimate_output_tokens(reply: Reply) -> int:
    """Of what has arrived, in all candidates. Thinking that is not shown cannot be counted."""
    tokens = 0
    for candidate in reply.candidates.values():
        for block in candidate.blocks:
            if isinstance(block, Media):
                tokens += IMAGE_TOKENS
            else:
                tokens += estimate_tokens(block.text if isinstance(block, Text) else vars(block), {})
    return tokens


def estimate_tokens(value: object, files: Mapping[str, FileSize]) -> int:
    """Of a text, or of any piece of a request."""
    if isinstance(value, str):
        # About four characters of English make a token, and about one of most other scripts.
        plain = len(value.encode("ascii", errors="ignore"))
        return ceil(plain / _BYTES_PER_TEXT_TOKEN) + len(value) - plain
    if isinstance(value, list):
        return sum(estimate_tokens(item, files) for item in value)
    if not isinstance(value, dict):
        return 1
    if file := files.get(referenced_id(value)):
        return _file_tokens(file)
    return sum(_field_tokens(spelling(name), item, files) for name, item in value.items())


def _field_tokens(name: str, value: object, files: Mapping[str, FileSize]) -> int:
    if name in ("fileuri", "uri"):
        return LINK_TOKENS
    if name in _UNCOUNTED:
        fields = value.items() if isinstance(value, dict) else ()
        return sum(estimate_tokens(item, files) for inner, item in fields if spelling(inner) in _SCHEMAS)
    return estimate_tokens(value, files)


def _file_tokens(file: FileSize) -> int:
    family = file.mime_type.partition("/")[0]
    if family == "image":
        return IMAGE_TOKENS
    return ceil(file.size / _BYTES_PER_TOKEN.get(family, _BYTES_PER_TOKEN.get(file.mime_type, _BYTES_PER_TEXT_TOKEN)))
