"""Token counts of a request."""

from collections import Counter

from playground.sandbox.errors import Json
from playground.sandbox.generate.check_contents import media_of
from playground.sandbox.script.pieces import count_tokens

# Google counts media by resolution and length. The sandbox decodes neither, so each file costs the same.
MEDIA_TOKENS = 258


def prompt_details(body: Json) -> list[Json]:
    """The size of the prompt by modality, as `promptTokensDetails`."""
    tokens = Counter({"TEXT": count_tokens(str(body.get("tools") or ""))})
    for content in (body.get("systemInstruction", {}), *body["contents"]):
        for part in content.get("parts", []):
            result = dict(part.get("functionResponse", {}))
            for media in filter(None, map(media_of, (part, *result.pop("parts", [])))):
                kind = media.get("mimeType", "video").partition("/")[0].upper()
                tokens[kind if kind in ("IMAGE", "AUDIO", "VIDEO") else "DOCUMENT"] += MEDIA_TOKENS
            tokens["TEXT"] += count_tokens(str(part.get("text") or part.get("functionCall") or result or ""))
    return [{"modality": modality, "tokenCount": count} for modality, count in tokens.items() if count]


def total_of(details: list[Json]) -> int:
    return sum(entry["tokenCount"] for entry in details)
