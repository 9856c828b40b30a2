from collections import Counter

from playground.gemini.json_types import JsonObject, as_count, as_objects, as_text
from playground.gemini.usage import Usage

_DETAILS = {
    "input": "promptTokensDetails",
    "cached": "cacheTokensDetails",
    "output": "candidatesTokensDetails",
    "tool_use": "toolUsePromptTokensDetails",
}


def read_usage(counts: JsonObject, grounding: Counter[str]) -> Usage:
    by_modality: Counter[tuple[str, str]] = Counter()
    for use, name in _DETAILS.items():
        for detail in as_objects(counts.get(name)):
            if modality := as_text(detail.get("modality")).lower():
                by_modality[use, modality] += as_count(detail.get("tokenCount"))
    return Usage(
        input=as_count(counts.get("promptTokenCount")) + as_count(counts.get("toolUsePromptTokenCount")),
        cached=as_count(counts.get("cachedContentTokenCount")),
        output=as_count(counts.get("candidatesTokenCount")),
        thinking=as_count(counts.get("thoughtsTokenCount")),
        by_modality=+by_modality,
        grounding=grounding,
    )
