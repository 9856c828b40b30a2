"""Python, with `google-genai`."""

import re

from playground.gemini.json_types import JsonObject
from playground.snippets.languages.call import KEY_VARIABLE, POLL_SECONDS, Call, Variable
from playground.snippets.languages.literals import Code, Construction, block, script, under
from playground.snippets.languages.python import BEARER, PYTHON, RUNNING, imports, keeping, media_lists, saving
from playground.snippets.languages.sdk_fields import generate_arguments, interaction_arguments

_DROP_KEY_HEADER = """\
def drop_key_header(request):
    # The SDK always adds this header, and a gateway takes one credential per request.
    request.headers.pop("x-goog-api-key", None)"""


def write(call: Call) -> str:
    name, asked = _generate(call) if call.is_generate else _interaction(call)
    answer = script(
        call.request.is_background and _polling(),
        block(media_lists(call), _parts(call) if call.is_generate else _steps(call)),
        saving(call),
    )
    has_types = "config" in asked.arguments
    return script(
        imports(_values(asked), answer),
        block("from google import genai", has_types and "from google.genai import types"),
        call.is_bearer and f"\n{_DROP_KEY_HEADER}\n",
        PYTHON.write(_client(call), "client = "),
        PYTHON.write(asked, f"{name} = "),
        answer.rstrip(),
    )


def _values(asked: Construction) -> list[object]:
    return [each.arguments if isinstance(each, Construction) else each for each in asked.arguments.values()]


def _client(call: Call) -> Construction:
    options: JsonObject = {"base_url": call.base_url, "api_version": call.version}
    if headers := {**call.request.headers, **({"Authorization": BEARER} if call.is_bearer else {})}:
        options["headers"] = headers
    if call.is_bearer:
        options["client_args"] = {"event_hooks": {"request": [Code("drop_key_header")]}}
    return Construction("genai.Client", {"api_key": Variable(KEY_VARIABLE), "http_options": options})


def _generate(call: Call) -> tuple[str, Construction]:
    arguments, config, extra = generate_arguments(call, lambda name: re.sub("(?=[A-Z])", "_", name).lower())
    if extra:
        config["http_options"] = {"extra_body": extra}
    if config:
        arguments["config"] = Construction("types.GenerateContentConfig", config)
    if call.request.is_streamed:
        return "stream", Construction("client.models.generate_content_stream", arguments)
    return "response", Construction("client.models.generate_content", arguments)


def _interaction(call: Call) -> tuple[str, Construction]:
    arguments, extra = interaction_arguments(call)
    asked = Construction("client.interactions.create", arguments | ({"extra_body": extra} if extra else {}))
    return "stream" if call.request.is_streamed else "interaction", asked


def _polling() -> str:
    fetch = "interaction = client.interactions.get(interaction.id)"
    return under(f"while interaction.status in {RUNNING}:", f"time.sleep({POLL_SECONDS})", fetch)


def _parts(call: Call) -> str:
    source = "chunk" if call.request.is_streamed else "response"
    if not (call.may_call_functions or call.saves_media or call.has_candidates):
        if not call.request.is_streamed:
            return "print(response.text)"
        shown = 'print(chunk.text or "", end="", flush=True)'
    else:
        parts = under(
            "for part in (candidate.content and candidate.content.parts) or []:",
            under("if part.text and not part.thought:", 'print(part.text, end="", flush=True)'),
            call.may_call_functions
            and under("elif part.function_call:", "print(part.function_call.name, part.function_call.args)"),
            call.saves_media
            and under("elif media := part.inline_data:", keeping(call, "media.mime_type", "media.data")),
        )
        shown = under(f"for candidate in {source}.candidates or []:", parts, call.has_candidates and "print()")
    return block(under("for chunk in stream:", shown) if call.request.is_streamed else shown, "print()")


def _steps(call: Call) -> str:
    content = block(
        under('if item.type == "text":', 'print(item.text, end="", flush=True)'),
        call.saves_media
        and under(
            'elif getattr(item, "data", None):',
            keeping(call, 'item.mime_type or "audio/l16"', "base64.b64decode(item.data)"),
        ),
    )
    if call.request.is_streamed:
        return block(_events(call, content), "print()")
    failure = under(
        'if interaction.status not in ("completed", "requires_action"):',
        'print("Status:", interaction.status, interaction.errors or "", file=sys.stderr)',
    )
    if not (call.may_call_functions or call.saves_media):
        return block("print(interaction.output_text)", failure)
    steps = under(
        "for step in interaction.steps or []:",
        under('if step.type == "model_output":', under("for item in step.content or []:", content)),
        call.may_call_functions and under('elif step.type == "function_call":', "print(step.name, step.arguments)"),
    )
    return block(steps, "print()", failure)


def _events(call: Call, content: str) -> str:
    return under(
        "for event in stream:",
        "items = []",
        under('if event.event_type == "step.delta":', "items = [event.delta]"),
        under(
            'elif event.event_type == "step.start" and event.step.type == "model_output":',
            "items = event.step.content or []",
        ),
        call.may_call_functions
        and under(
            'elif event.event_type == "step.start" and event.step.type == "function_call":',
            'print(event.step.name, event.step.arguments or "", end="")',
        ),
        under('elif event.event_type == "error":', "sys.exit(str(event.error))"),
        under(
            "for item in items:",
            content,
            call.may_call_functions and under('elif item.type == "arguments_delta":', 'print(item.arguments, end="")'),
        ),
    )
