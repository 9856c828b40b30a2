"""The `usage` of an interaction."""

from collections import Counter
from collections.abc import Mapping

from playground.sandbox.errors import Json
from playground.sandbox.script.pieces import Piece

GROUNDING_TOOLS = {"search": "google_search", "maps": "google_maps", "retrieval": "retrieval"}


def usage_of(input_tokens: Mapping[str, int], pieces: list[Piece]) -> Json:
    output: Counter[str] = Counter()
    grounding: Counter[str] = Counter()
    thoughts = tool_use = 0
    for piece in pieces:
        if piece.kind == "thought":
            thoughts += piece.tokens
        elif piece.tool:
            tool_use += piece.tokens
            if name := GROUNDING_TOOLS.get(piece.tool.kind):
                grounding[name] += len(piece.tool.queries + piece.tool.image_queries)
        else:
            output[piece.media.kind if piece.media else "text"] += piece.tokens
    lists = {
        "input_tokens_by_modality": _by_modality(input_tokens),
        "output_tokens_by_modality": _by_modality(output),
        "tool_use_tokens_by_modality": _by_modality({"text": tool_use}),
        "grounding_tool_count": [{"type": name, "count": count} for name, count in grounding.items()],
    }
    return {
        "total_tokens": sum(input_tokens.values()) + output.total() + thoughts + tool_use,
        "total_input_tokens": sum(input_tokens.values()),
        "total_cached_tokens": 0,
        "total_output_tokens": output.total(),
        "total_tool_use_tokens": tool_use,
        "total_thought_tokens": thoughts,
        **{name: entries for name, entries in lists.items() if entries},
    }


def _by_modality(tokens: Mapping[str, int]) -> list[Json]:
    return [{"modality": modality, "tokens": count} for modality, count in tokens.items() if count]
