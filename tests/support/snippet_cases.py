"""Requests to write as code, from the plainest to the most awkward."""

import os
from dataclasses import dataclass, field

from playground.gemini.prompts import FileOptions, Result, inline_part, prompt_content
from playground.gemini.seam import Message
from playground.gemini.settings import Settings

AWKWARD = (
    "It's \"quoted\", $HOME ${x} $(echo no) `echo no` \\ \\\\ \\n \\$ \\\" !! {a} %s '''\nJSON\nEOF\n"
    "中文 😀 \u2028\u2029\x85\x00\x1b\r\n\t</script> <MCP_HEADER_1> \\"
)
FILES = {
    "photo": ("my $(photo) 'a'.png", "image/png", os.urandom(300_000)),
    "other": ("../MY $(photo) 'a'.png", "image/png", b"\x89PNG\x00\xff"),
    "notes": ("json.py", "text/plain", ("\ufeff" + (AWKWARD + "中文" * 500) * 50 + "\n\n").encode()),
}
SECRET = 'Bearer "a" \\ $b `c`'
JSON_SCHEMA = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "type": "object",
    "properties": {"reasoning_text": {"const": None}, "finalAnswer": {"enum": ["$a", 0]}, "__proto__": {}, "$`": {}},
    "additionalProperties": False,
}
OPENAPI_SCHEMA = {
    "type": "OBJECT",
    "properties": {
        "zed_first": {"type": "ARRAY", "items": {"type": "STRING"}, "minItems": 0},
        "maxItems": {"anyOf": [{"type": "NUMBER", "minimum": 0}, {"type": "STRING"}]},
    },
}
ARGUMENTS = {"cityName": AWKWARD, "in_units": None, "inlineData": {"mime_type": 0}}
FUNCTIONS = [{"name": "f", "description": AWKWARD, "parametersJsonSchema": JSON_SCHEMA}, {"name": "g"}]
TOOLS = [
    {"type": "google_search", "search_types": ["web_search"]},
    {"type": "code_execution"},
    {"type": "url_context"},
    {"type": "google_maps", "latitude": 0, "longitude": 1.5},
    {"type": "file_search", "file_search_store_names": ["fileSearchStores/a"], "top_k": 3},
    {"type": "computer_use", "environment": "browser"},
    {"type": "mcp_server", "name": "m", "url": "https://mcp.example/a", "secret": "s"},
]


def user(text, files=(), results=()):
    return Message("user", prompt_content(text, files, results))


def model(protocol, **unknown):
    if protocol == "generate":
        parts = [
            {"text": "Hm", "thought": True},
            {"text": AWKWARD, **unknown},
            {"executableCode": {"language": "PYTHON", "code": "1"}},
            {"functionCall": {"id": "c", "name": "f", "args": ARGUMENTS}, "thoughtSignature": "QU+/QQ=="},
            {"text": "", "thoughtSignature": "QUJD"},
        ]
        return Message("model", {"candidates": [{"content": {"parts": parts}}]}, answered_calls=frozenset({0}))
    steps = [
        {"type": "thought", "signature": "QU+/QQ==", "summary": [{"type": "text", "text": "Hm"}]},
        {"type": "google_search_call", "id": "s", **(unknown or {"arguments": {"queries": ["a"]}})},
        {"type": "model_output", "content": [{"type": "text", "text": AWKWARD}]},
        {"type": "function_call", "id": "c", "name": "f", "arguments": ARGUMENTS, "signature": "QUJD"},
    ]
    return Message("model", {"steps": steps}, protocol=protocol, answered_calls=frozenset({0}), stored_id="v1_a")


@dataclass
class Case:
    settings: Settings
    history: list = field(default_factory=lambda: [user(AWKWARD)])
    is_bearer: bool = False
    saves: tuple = ()


def cases_of(protocol):
    def settings(**fields):
        return Settings(protocol=protocol, **fields)

    files = [inline_part(id, mime_type) for id, (_, mime_type, _) in FILES.items()]
    files[0] |= FileOptions("low").part_fields()
    answer = user("", results=[Result(0, "f", "c", ARGUMENTS)])
    shown = user("", results=[Result(0, "f", "c", {"a": 1}, [files[1]])])
    extra = {"novel": {"some_key": [0]}, "generationConfig": {"thinkingConfig": {"novelField": 0}}}
    cases = {
        "zeros": Case(settings(temperature=0, seed=0, thinking_budget=0, system_instruction=AWKWARD)),
        "whole": Case(settings(stream=False, schema=JSON_SCHEMA), [user(AWKWARD + "\ud800 " + "中" * 60_000)], True),
        "tools": Case(
            settings(
                functions=FUNCTIONS,
                tools=TOOLS,
                calling_mode="any",
                allowed_functions=["f"],
                safety={"harassment": "block_none"},
                service_tier="flex",
                stop_sequences=["$", "\n"],
                top_k=3,
                store=False,
            ),
            [user(AWKWARD, files), model(protocol), answer],
            is_bearer=True,
            saves=("picture",),
        ),
        "chained": Case(
            settings(
                stream=False,
                schema=OPENAPI_SCHEMA,
                schema_dialect="openapi",
                functions=[{"name": "f", "parameters": OPENAPI_SCHEMA}],
                candidate_count=2,
            ),
            [user("a"), model(protocol), shown],
        ),
        "unknown": Case(
            settings(
                extra=extra,
                thinking_level="low",
                store=False,
                schema=OPENAPI_SCHEMA | {"additionalProperties": False},
                schema_dialect="openapi",
            ),
            [user("a", files[1:]), model(protocol, novel_field=1), answer],
        ),
        "picture": Case(settings(stream=False, response_modalities=["image"], aspect_ratio="1:1"), saves=("picture",)),
        "speech": Case(settings(response_modalities=["audio", "image"], voice="Kore"), saves=("picture", "audio")),
    }
    if protocol == "interactions":
        cases["background"] = Case(settings(agent="deep-research-preview-04-2026"), saves=("picture",))
        cases["odd model"] = Case(settings(model=AWKWARD))
    return cases
