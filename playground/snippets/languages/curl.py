"""A shell command. The body is a here-document, since an argument can hold only so much."""

import re
import shlex

from playground.snippets.languages.call import KEY_VARIABLE, POLL_SECONDS, Call, File, Variable, values_in
from playground.snippets.languages.literals import Syntax, block, json_scalar, quoted, script, under

_PLAIN_JSON = Syntax("  ", json_scalar, str, last_comma="")
_IN_A_STRING = "tojson | .[1:-1]"
_SAVING = """\
jq -r '{media}' response.json | {{
  number=0
  while read -r type data; do
    extension=${{type#*/}} && extension=${{extension%%[^[:alnum:]]*}}
    # Audio arrives in pieces. L16 is raw: ffmpeg -f s16le -ar 24000 -i output-1.L16 output.wav
    if [[ $type != audio/* || $type != "${{previous-}}" ]]; then
      number=$((number + 1)) && previous=$type && file=output-$number.$extension
      : > "$file" && echo "Saved $file"
    fi
    base64 --decode <<< "$data" >> "$file"
  done
}}"""
_PARTS = ".candidates[]?.content.parts[]?"
_ITEMS = '(.delta // ((.step // .steps[]?) | select(.type == "model_output") | .content[]?))'


def write(call: Call) -> str:
    outside = dict.fromkeys(each for each in values_in(call.body) if isinstance(each, File | Variable))
    names = {
        each: f"{'file' if isinstance(each, File) else 'secret'}_{number}" for number, each in enumerate(outside, 1)
    }
    keeps_response = call.request.is_background or call.saves_media
    flags = "--no-buffer " if call.request.is_streamed and not keeps_response else ""
    received = "events.txt" if call.request.is_streamed else "response.json"
    command = _curl(
        call,
        flags + shlex.quote(call.url),
        "-H 'Content-Type: application/json'",
        *([f"--output {received}"] if keeps_response else []),
        f"--data-binary @- {_here_document(call, names)}",
    )
    return script(
        (names or keeps_response) and "#!/usr/bin/env bash\nset -euo pipefail",
        block(*(f"{name}=$({_reading(each)})" for each, name in names.items())),
        keeps_response and f"trap '[[ $? = 0 ]] || cat {received} >&2' EXIT",
        command,
        call.request.is_background and _polling(call),
        keeps_response and _answer(call),
        call.saves_media and _SAVING.format(media=_media(call)),
    )


def _curl(call: Call, target: str, *options: str) -> str:
    key = "Authorization: Bearer" if call.is_bearer else "x-goog-api-key:"
    headers = (f"-H {shlex.quote(f'{name}: {value}')}" for name, value in call.request.headers.items())
    # curl reads the brackets of an IPv6 address as a range unless told not to.
    start = "curl -sS --fail-with-body" + (" --globoff" if re.search(r"[\[{]", call.base_url) else "")
    return " \\\n  ".join([f"{start} {target}", f'-H "{key} ${KEY_VARIABLE}"', *headers, *options])


def _here_document(call: Call, names: dict[File | Variable, str]) -> str:
    """No line of it can be its end, since JSON keeps each string on one line, in quotes."""
    if not names:
        return f"<<'JSON'\n{_PLAIN_JSON.write(call.body)}\nJSON"
    syntax = Syntax(
        "  ",
        lambda value: _unexpanded(json_scalar(value)),
        lambda each: f'"${names[each]}"',
        key=lambda name: _unexpanded(quoted(name)),
        last_comma="",
    )
    return f"<<JSON\n{syntax.write(call.body)}\nJSON"


def _unexpanded(text: str) -> str:
    return re.sub(r"[$`]|\\(?=[\\$`])", r"\\\g<0>", text)


def _reading(source: File | Variable) -> str:
    if isinstance(source, Variable):
        return f"jq -rn --arg text \"${source.name}\" '$text | {_IN_A_STRING}'"
    name = shlex.quote(source.name)
    if source.read_as == "text":
        return f"jq -rn --rawfile text {name} '$text | ltrimstr(\"\\ufeff\") | {_IN_A_STRING}'"
    return f"base64 < {name} | tr -d '\\n'"


def _polling(call: Call) -> str:
    fetch = _curl(call, f'{shlex.quote(call.url)}/"$id"', "--output response.json")
    is_running = """jq -e '.status == "queued" or .status == "in_progress"' response.json > /dev/null"""
    loop = under(f"while {is_running}; do", f"sleep {POLL_SECONDS}", fetch, unit="  ")
    return block("id=$(jq -r '.id | @uri' response.json)", loop, "done")


def _answer(call: Call) -> str:
    if call.is_generate:
        shown = f"{_PARTS} | select(.thought | not) | .text // .functionCall // empty"
    else:
        calls = '((.step // .steps[]?) | select(.type == "function_call")), ' if call.may_call_functions else ""
        shown = f"{calls}({_ITEMS} | .text // .arguments // empty)" if calls else f"{_ITEMS}.text // empty"
    return block(
        call.request.is_streamed and "sed -n 's/^data: *{/{/p' events.txt > response.json",
        f"jq -j '.error // .errors // ({shown})' response.json && echo",
    )


def _media(call: Call) -> str:
    if call.is_generate:
        return f'{_PARTS}.inlineData // empty | "\\(.mimeType | gsub(" "; "")) \\(.data)"'
    return f'{_ITEMS} | select(.data) | "\\(.mime_type // "audio/L16" | gsub(" "; "")) \\(.data)"'


def needs_jq(call: Call) -> bool:
    reads_text = any(
        isinstance(each, Variable) or (isinstance(each, File) and each.read_as == "text")
        for each in values_in(call.body)
    )
    return reads_text or call.request.is_background or call.saves_media
