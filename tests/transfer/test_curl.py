import json
import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.transfer.document import UnreadableError
from playground.transfer.readers import curl
from tests.support.resending import imported, notes_of

PATH = "/v1beta/models/gemini-2.5-pro:generateContent"
URL = f"https://gateway.example{PATH}"
KEY = "AIza-not-a-real-key"
BODY = {"contents": [{"parts": [{"text": 'It\'s "é" 好😀!\n$5 & 100%a C:\\x'}]}]}
JSON = json.dumps(BODY, ensure_ascii=False)
QUOTED = shlex.quote(JSON)
HELLO = """'{"contents": [{"parts": [{"text": "Hello"}]}]}'"""

COMMANDS = {
    "docs": f"curl \"{URL}?key=$KEY\" \\\n  -H 'Content-Type: application/json' \\\n  -X POST \\\n  -d {QUOTED}",
    "spaces after the backslash": f"curl {URL} \\  \n -d {QUOTED}",
    "lost backslash": f"curl {URL}\n  -H 'a: b' \\\n\n  -d {QUOTED}",
    "prompt, comment and pipe": f"# it's a test\n$ curl -sS -XPOST {URL} \\\n> --json {QUOTED} 2> /dev/null | jq .",
    "saved on Windows": f"\ufeffcurl {URL} \\\r\n --data-binary {QUOTED}\r\n",
    "fenced": f"Try:\n```bash\ncurl --url {URL} --data={QUOTED}\n```",
    "attached value": f"curl -d{QUOTED} {URL}?alt=json&x=1",
    "captured": f"reply=$(curl {URL} -d {QUOTED})\necho $reply",
    "heredoc": f"curl {URL} -d @- <<'EOF' | jq\n{JSON}\nEOF",
    "heredoc in a substitution": f"curl {URL} -d \"$(cat <<'EOF'\n{JSON}\nEOF\n)\"",
    "piped in": f"echo {QUOTED} | curl {URL} -d @-",
    "variable": f'BODY={QUOTED}\ncurl {URL} -d "$BODY"',
    "after an upload": f"curl https://gateway.example/upload/v1beta/files -d '{{}}'\ncurl {URL} -d {QUOTED}",
    "AI Studio's script": (
        '#!/bin/bash\nset -e -E\nMODEL_ID="gemini-2.5-pro"\nAPI="generateContent"\n'
        f"cat << 'EOF' > request.json\n{JSON}\nEOF\n"
        "curl \\\n-X POST \\\n\"https://h/v1beta/models/${MODEL_ID}:${API}?key=${KEY}\" -d '@request.json'"
    ),
    "Chrome": f"curl '{URL}' \\\n  -H 'accept: */*' \\\n  --data-raw "
    r"""$'{"contents":[{"parts":[{"text":"It\'s \\"é\\" 好😀\u0021\\n$5 & 100%a C:\\\\x"}]}]}'""",
    "Firefox and Safari": f"curl '{URL}' --compressed -X 'POST' --data-binary "
    r"""$'{"contents":[{"parts":[{"text":"It\'s \\"\xe9\\" \u597d\ud83d\ude00\041\\n$5 & 100%a C:\\\\x"}]}]}'""",
    "Chrome for cmd": f'curl ^"{URL}^" ^\n  -H ^"accept: */*^" ^\n  --data-raw '
    r'^"^{^\^"contents^\^":^[^{^\^"parts^\^":^[^{^\^"text^\^":^\^"It'
    r"""'s ^\^\^\^"^é^\^\^\^" ^好^😀^!^\^\n^$5 ^& 100^%^a C:^\^\^\^\x^\^"^}^]^}^]^}^" """,
    "typed in cmd": f'curl.exe "{URL}" ^\n -d '
    r""" "{\"contents\":[{\"parts\":[{\"text\":\"It's \\\"é\\\" 好😀!\n$5 & 100%a C:\\x\"}]}]}" """,
}


@pytest.mark.parametrize("text", COMMANDS.values(), ids=COMMANDS)
def test_every_way_of_writing_a_command_gives_its_path_and_body(text):
    assert curl.recognises(text)
    command = curl.parse(text)
    assert (command.url, command.body) == (PATH, BODY)


def test_the_url_gives_the_model_the_protocol_and_streaming():
    chosen = imported(f"curl {URL} -d {HELLO}").settings
    assert (chosen.model, chosen.protocol, chosen.stream) == ("gemini-2.5-pro", "generate", False)
    assert imported(f"curl $BASE/v1/models/m:streamGenerateContent?alt=sse -d {HELLO}").settings.stream
    chosen = imported("""curl h/v1beta/interactions -d '{"model": "m", "input": "Hi", "stream": true}'""").settings
    assert (chosen.model, chosen.protocol, chosen.stream) == ("m", "interactions", True)


@pytest.mark.parametrize(
    "start",
    [
        f"curl {URL} -H 'x-goog-api-key: {KEY}'",
        f"curl {URL} --header 'Authorization: Bearer {KEY}'",
        f"curl '{URL}?key={KEY}'",
        f"curl {URL} -b 'session={KEY}'",
        f"curl -u me:{KEY} {URL}",
        f"curl https://me:{KEY}@gateway.example{PATH}",
        f'export G={KEY}\ncurl {URL} -H "x-goog-api-key: $G"',
        f'API_KEY={KEY} curl "{URL}?key=${{API_KEY:-{KEY}}}"',
    ],
)
def test_a_key_is_dropped_and_is_in_no_note_or_error(start):
    document = imported(f"{start} -d {HELLO}")
    assert "key was dropped" in notes_of(document)
    assert KEY not in repr(document) + repr(curl.parse(f"{start} -d {HELLO}"))
    for broken in (" -d '{", " -d '{,}'", f" -d @{KEY}", ""):
        with pytest.raises(UnreadableError) as refusal:
            curl.parse(start + broken)
        assert KEY not in refusal.value.cause


def test_what_the_shell_would_fill_in_is_reported_and_not_run(tmp_path):
    document = imported(
        f"""curl {URL} -d '{{"contents": [{{"parts": [{{"text": "About '"$TOPIC"'"}},
        {{"inline_data": {{"mime_type": "image/png", "data": "'$(touch "{tmp_path}/ran"; base64 a.png)'"}}}}]}}]}}'"""
    )
    assert document.turns[0].content == {"parts": [{"text": "About $TOPIC"}]}
    assert all(words in notes_of(document) for words in ("$TOPIC", "was not run", "Attach it again"))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("data", "cause", "line", "column"),
    [
        ("@request.json", "from a file", 2, 4),
        ("""'{"contents": [],\n}'""", "comma", 3, 1),
        ("""'{\n  // history\n}'""", "comments", 3, 3),
        ("""'{"contents": [...]}'""", "dots", 2, 19),
        ("""'{"seed": '$SEED'}'""", "shell would fill", 2, 15),
        ("""'{"text": "It's"}'""", "never closed", 2, 19),
        ("@- <<EOF\n{}", "no closing line", 2, 7),
        ("'{}' -d '{}'", "second body", 2, 12),
    ],
)
def test_a_broken_command_gets_its_cause_and_position(data, cause, line, column):
    with pytest.raises(UnreadableError, match=cause) as refusal:
        curl.parse(f"curl {URL} \\\n-d {data}")
    assert (refusal.value.line, refusal.value.column) == (line, column)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from([*"'\"\\$`^()<>|&#{}@ \n", " -d ", "<<E", "\nE\n", "$'", "\\x", "\\u", "a", ' ^"'])))
def test_any_text_is_read_or_explained(pieces):
    try:
        assert curl.parse("curl " + "".join(pieces)).body is not None
    except UnreadableError as error:
        assert error.cause  # noqa: PT017
