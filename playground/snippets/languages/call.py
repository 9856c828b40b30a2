"""A request as a script sees it: files and secrets are names, to be read when the script runs."""

import copy
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from playground.gemini.extra import field_of
from playground.gemini.json_types import JsonObject, as_list, as_object, as_objects, as_text
from playground.gemini.media import TEXT_TYPE, referenced_id
from playground.gemini.protocols import ADAPTERS
from playground.gemini.seam import Request

KEY_VARIABLE = "GEMINI_API_KEY"
POLL_SECONDS = 5
# Google closes a stream after this long, and a model may think in silence for most of it.
TIMEOUT_SECONDS = 1200


@dataclass(frozen=True)
class File:
    name: str
    read_as: Literal["base64", "text", "bytes"]


@dataclass(frozen=True)
class Variable:
    """One of the environment."""

    name: str


@dataclass(frozen=True)
class Call:
    base_url: str
    version: str
    is_bearer: bool
    protocol: str
    request: Request
    body: JsonObject
    """The request's, with a `File` for each attachment and a `Variable` for each secret."""

    @property
    def url(self) -> str:
        return f"{self.base_url}/{self.version}/{self.request.path}"

    @property
    def is_generate(self) -> bool:
        return self.protocol == "generate"

    @property
    def may_call_functions(self) -> bool:
        return any(
            tool.get("type") in ("function", "computer_use")
            or any(field_of(tool, name) for name in ("functionDeclarations", "computerUse"))
            for tool in as_objects(self.body.get("tools"))
        )

    @property
    def has_candidates(self) -> bool:
        return field_of(self._config, "candidateCount") not in (None, 0, 1)

    @property
    def may_speak(self) -> bool:
        return "audio" in self._modalities or bool(re.search("tts|lyria", self.request.model))

    @property
    def may_draw(self) -> bool:
        """Some models draw unasked, and so do agents and executed code, in charts."""
        runs_code = any(
            tool.get("type") == "code_execution" or field_of(tool, "codeExecution") is not None
            for tool in as_objects(self.body.get("tools"))
        )
        is_asked = bool(self._modalities & {"image", "video", "document"})
        return is_asked or runs_code or "agent" in self.body or bool(re.search("image|banana|omni", self.request.model))

    @property
    def saves_media(self) -> bool:
        return self.may_draw or self.may_speak

    @property
    def _config(self) -> JsonObject:
        return as_object(field_of(self.body, "generationConfig"))

    @property
    def _modalities(self) -> set[str]:
        formats = field_of(self.body, "response_format")
        names = [each.get("type") for each in as_objects(formats) or [as_object(formats)]]
        for holder in (self.body, self._config):
            names += as_list(field_of(holder, "responseModalities"))
        return {as_text(name).lower() for name in names}


def scripted_body(
    protocol: str, request: Request, file_names: Mapping[str, str], variables: Mapping[str, str]
) -> JsonObject:
    """`file_names` are by attachment id, and `variables` by the placeholder that stands for a secret."""
    body = copy.deepcopy(request.body)
    for holder, _ in list(ADAPTERS[protocol].media_in(body)):
        if attachment_id := referenced_id(holder):
            if TEXT_TYPE in holder["data"]:
                del holder["data"]
                holder["text"] = File(file_names[attachment_id], "text")
            else:
                holder["data"] = File(file_names[attachment_id], "base64")
    # Nowhere else, so that a prompt which quotes a placeholder stays as it is.
    return body | {name: _with_variables(body[name], variables) for name in ("tools", "webhook_config") if name in body}


def _with_variables(value: Any, variables: Mapping[str, str]) -> Any:
    if isinstance(value, dict):
        return {name: _with_variables(item, variables) for name, item in value.items()}
    if isinstance(value, list):
        return [_with_variables(item, variables) for item in value]
    return Variable(variables[value]) if isinstance(value, str) and value in variables else value


def values_in(value: Any) -> Iterator[Any]:
    """The value and all that it holds, at any depth."""
    yield value
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from values_in(item)
