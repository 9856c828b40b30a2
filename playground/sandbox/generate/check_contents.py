"""What Google refuses in a conversation: its shape, the order of calls and results, and thought signatures."""

from itertools import pairwise

from playground.sandbox.catalog import Model
from playground.sandbox.errors import Json, Refusal
from playground.sandbox.generate.messages import PART_PAYLOADS
from playground.sandbox.seals import decode_bytes, unseal

SIGNATURE = b"thought signature"
# Clients send these either as they are, which happens to be valid base64, or encoded.
PLACEHOLDERS = {
    form
    for text in ("skip_thought_signature_validator", "context_engineering_is_the_way_to_go")
    for form in (decode_bytes(text), text.encode())
}


def parts_with(content: Json, payload: str) -> list[Json]:
    return [part for part in content["parts"] if payload in part]


def media_of(part: Json) -> Json:
    """Empty when the part holds no file."""
    media: Json = part.get("inlineData") or part.get("fileData") or {}
    return media


def is_prompt(content: Json) -> bool:
    return content.get("role") != "model" and not parts_with(content, "functionResponse")


def check_shape(contents: list[Json]) -> None:
    if not contents:
        raise Refusal("* GenerateContentRequest.contents: contents is not specified")
    for index, content in enumerate(contents):
        where = f"* GenerateContentRequest.contents[{index}].parts"
        if content.get("role", "") not in ("", "user", "model"):
            raise Refusal("Please use a valid role: user, model.")
        if not content.get("parts"):
            raise Refusal(f"{where}: contents.parts must not be empty.")
        for number, part in enumerate(content["parts"]):
            _check_part(part, f"{where}[{number}]")


def check_conversation(contents: list[Json], model: Model) -> None:
    last = contents[-1]
    if last.get("role") == "model" and not model.takes_prefill and any(p.get("text") != "" for p in last["parts"]):
        raise Refusal("Requests ending with a model turn are not supported.")
    if model.generation < 3 and any(parts_with(content, "mediaResolution") for content in contents):
        raise Refusal(f"A media resolution for each part is not enabled for models/{model.id}")
    _check_call_order(contents)
    _check_signatures(contents, model)


def _check_part(part: Json, where: str) -> None:
    if len(part.keys() & PART_PAYLOADS) != 1:
        raise Refusal(f"{where}.data: required oneof field 'data' must have one initialized field")
    required = {
        "inlineData": ("mimeType", "data"),
        "fileData": ("fileUri",),
        "functionCall": ("name",),
        "functionResponse": ("name",),
    }
    for payload in part.keys() & required:
        for field in required[payload]:
            if not part[payload].get(field):
                raise Refusal(f"{where}.{payload}.{field}: must not be empty.")


def _check_call_order(contents: list[Json]) -> None:
    for previous, content in pairwise([{"role": "model", "parts": []}, *contents]):
        calls, results = parts_with(previous, "functionCall"), parts_with(content, "functionResponse")
        if parts_with(content, "functionCall") and previous.get("role") == "model":
            raise Refusal(
                "Please ensure that function call turn comes immediately after a user turn or after a function "
                "response turn."
            )
        if results and not calls:
            raise Refusal("Please ensure that function response turn comes immediately after a function call turn.")
        if len(results) != len(calls):
            raise Refusal(
                "Please ensure that the number of function response parts is equal to the number of function call "
                "parts of the function call turn."
            )
        for result in results:
            _check_references(result["functionResponse"])


def _check_references(result: Json) -> None:
    names = [media.get("displayName") for part in result.get("parts", []) if (media := media_of(part))]
    pending = [result.get("response")]
    while pending:
        value = pending.pop()
        if isinstance(value, dict) and "$ref" in value and value["$ref"] not in names:
            raise Refusal(
                f"The referenced name `{str(value['$ref'])[:200]}` in function_response.response does not match a "
                "display_name in function_response.parts."
            )
        pending += value.values() if isinstance(value, dict) else value if isinstance(value, list) else []


def _check_signatures(contents: list[Json], model: Model) -> None:
    turn_start = max((index for index, content in enumerate(contents) if is_prompt(content)), default=0)
    for index, content in enumerate(contents):
        for part in content["parts"]:
            signature = part.get("thoughtSignature")
            if signature and signature not in PLACEHOLDERS and unseal(signature, SIGNATURE) is None:
                raise Refusal("Corrupted thought signature.")
            if index > turn_start and not signature and part.keys() & {"toolCall", "toolResponse"}:
                raise Refusal(f"A tool part in the {index}. content block is missing a `thought_signature`.")
        calls = parts_with(content, "functionCall")
        if calls and index > turn_start and model.generation >= 3 and not calls[0].get("thoughtSignature"):
            name = calls[0]["functionCall"]["name"]
            raise Refusal(f"Function call `{name}` in the {index}. content block is missing a `thought_signature`.")
