"""Python, with `httpx`: the body exactly as the playground sends it."""

import json
import re

from playground.snippets.languages.call import KEY_VARIABLE, POLL_SECONDS, TIMEOUT_SECONDS, Call, Variable
from playground.snippets.languages.literals import Construction, block, quoted, script, under
from playground.snippets.languages.python import BEARER, PYTHON, RUNNING, imports, keeping, media_lists, saving

_CHECKED = """\
def checked(response):
    if not response.is_success:
        sys.exit(f"HTTP {response.status_code}: {response.read().decode()}")
    return response"""
_EVENTS = """\
def events(response):
    # iter_lines() would also split at U+2028, which an answer may contain.
    pending = b""
    for chunk in response.iter_bytes():
        *lines, pending = (pending + chunk).split(b"\\n")
        for line in lines:
            if line.startswith(b"data:") and line[5:].strip() != b"[DONE]":
                yield json.loads(line[5:])
            elif line.startswith((b"{", b"}", b" ")):  # An error can come as bare JSON.
                print(line.decode(), file=sys.stderr)"""


def write(call: Call) -> str:
    key = {"Authorization": BEARER} if call.is_bearer else {"x-goog-api-key": Variable(KEY_VARIABLE)}
    headers = {**key, **call.request.headers}
    sent = "json=body"
    # httpx writes JSON as UTF-8, which has no place for half of a surrogate pair.
    if re.search("[\ud800-\udfff]", json.dumps(call.body, ensure_ascii=False, default=repr)):
        sent, headers = "content=json.dumps(body)", headers | {"Content-Type": "application/json"}
    client = {"base_url": f"{call.base_url}/{call.version}", "headers": headers, "timeout": TIMEOUT_SECONDS}
    functions = f"\n{_CHECKED}\n" + (f"\n\n{_EVENTS}\n" if call.request.is_streamed else "")
    answer = script(block(media_lists(call), _exchange(call, sent), "print()"), saving(call))
    return script(
        imports(call.body, functions + answer),
        "import httpx",
        functions,
        block(
            PYTHON.write(Construction("httpx.Client", client), "client = "), f"path = {quoted('/' + call.request.path)}"
        ),
        PYTHON.write(call.body, "body = "),
        answer.rstrip(),
    )


def _exchange(call: Call, sent: str) -> str:
    if call.request.is_streamed:
        failure = under('if "error" in event:', 'sys.exit(str(event["error"]))')
        shown = _parts(call, "event") if call.is_generate else _event(call)
        loop = under("for event in events(checked(response)):", failure, shown)
        return under(f'with client.stream("POST", path, {sent}) as response:', loop)
    polling = under(
        f'while answer["status"] in {RUNNING}:',
        f"time.sleep({POLL_SECONDS})",
        "answer = checked(client.get(f\"{path}/{answer['id']}\")).json()",
    )
    return block(
        f"answer = checked(client.post(path, {sent})).json()",
        call.request.is_background and polling,
        _parts(call, "answer") if call.is_generate else _steps(call),
    )


def _parts(call: Call, source: str) -> str:
    parts = under(
        'for part in candidate.get("content", {}).get("parts", []):',
        under('if "text" in part and not part.get("thought"):', 'print(part["text"], end="", flush=True)'),
        call.may_call_functions and under('elif "functionCall" in part:', 'print(part["functionCall"])'),
        call.saves_media
        and under(
            'elif media := part.get("inlineData"):',
            keeping(call, 'media["mimeType"]', 'base64.b64decode(media["data"])'),
        ),
    )
    return under(f'for candidate in {source}.get("candidates", []):', parts, call.has_candidates and "print()")


def _content(call: Call) -> str:
    kept = keeping(call, 'item.get("mime_type", "audio/l16")', 'base64.b64decode(item["data"])')
    return block(
        under('if "text" in item:', 'print(item["text"], end="", flush=True)'),
        call.saves_media and under('elif "data" in item:', kept),
    )


def _steps(call: Call) -> str:
    steps = under(
        'for step in answer.get("steps", []):',
        under('if step["type"] == "model_output":', under('for item in step.get("content", []):', _content(call))),
        call.may_call_functions
        and under('elif step["type"] == "function_call":', 'print(step["name"], step.get("arguments"))'),
    )
    failure = 'print("Status:", answer["status"], answer.get("errors", ""), file=sys.stderr)'
    return block(steps, under('if answer["status"] not in ("completed", "requires_action"):', failure))


def _event(call: Call) -> str:
    return block(
        'step = event.get("step", {})',
        call.may_call_functions
        and under(
            'if step.get("type") == "function_call":', 'print(step["name"], step.get("arguments") or "", end="")'
        ),
        'started = step.get("content", []) if step.get("type") == "model_output" else []',
        under(
            'for item in [*started, event.get("delta", {})]:',
            _content(call),
            call.may_call_functions
            and under('elif item.get("type") == "arguments_delta":', 'print(item.get("arguments", ""), end="")'),
        ),
    )
