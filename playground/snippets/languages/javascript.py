"""JavaScript for Node, with `@google/genai`."""

import re
from typing import Any

from playground.gemini.json_types import JsonObject
from playground.snippets.languages.call import KEY_VARIABLE, POLL_SECONDS, Call, File, Variable, values_in
from playground.snippets.languages.literals import Code, Syntax, block, json_scalar, quoted, script, under
from playground.snippets.languages.sdk_fields import generate_arguments, interaction_arguments

_SAVE_PICTURES = """\
for (const [index, [mimeType, data]] of pictures.entries()) {
  const path = `output-${index + 1}.${mimeType.match(/\\/(\\w+)/)[1]}`;
  fs.writeFileSync(path, data, "base64");
  console.log("Saved", path);
}"""
_SAVE_AUDIO = """\
if (audio.length) {
  const mimeType = audio[0][0].toLowerCase();
  let extension = mimeType.match(/\\/(\\w+)/)[1];
  let data = Buffer.concat(audio.map(([, piece]) => Buffer.from(piece, "base64")));
  if (extension === "l16" || extension === "pcm") {
    // Raw samples need a WAV header: one channel, 16 bits.
    const rate = Number(mimeType.match(/rate=(\\d+)/)?.[1] ?? 24000);
    const numbers = (...values) => Buffer.from(new Uint32Array(values).buffer);
    data = Buffer.concat([
      Buffer.from("RIFF"), numbers(36 + data.length),
      Buffer.from("WAVEfmt "), numbers(16, 0x10001, rate, rate * 2, 0x100002),
      Buffer.from("data"), numbers(data.length), data,
    ]);
    extension = "wav";
  }
  fs.writeFileSync(`output.${extension}`, data);
  console.log("Saved", `output.${extension}`);
}"""
_DROP_KEY_HEADER = """\
// The SDK always adds its own key header, and a gateway takes one credential per request.
function fetchWithBearer(...request) {
  const sent = new Request(...request);
  sent.headers.delete("x-goog-api-key");
  sent.headers.set("Authorization", `Bearer ${process.env.KEY_VARIABLE}`);
  return fetch(sent);
}""".replace("KEY_VARIABLE", KEY_VARIABLE)


def _outside(source: File | Variable) -> str:
    if isinstance(source, Variable):
        return f"process.env.{source.name}"
    if source.read_as == "text":
        return f"new TextDecoder().decode(fs.readFileSync({quoted(source.name)}))"
    return f'fs.readFileSync({quoted(source.name)}, "base64")'


def _key(name: str) -> str:
    # Written plainly, or in quotes, this one would set the object's prototype.
    if name == "__proto__":
        return '["__proto__"]'
    return name if re.fullmatch(r"[A-Za-z_$][A-Za-z0-9_$]*", name) else quoted(name)


_JAVASCRIPT = Syntax("  ", json_scalar, _outside, _key, padding=" ", joiner=" +")


def write(call: Call) -> str:
    uses_files = call.saves_media or any(isinstance(each, File) for each in values_in(call.body))
    options: JsonObject = {"baseUrl": call.base_url, "apiVersion": call.version}
    options |= {"headers": dict(call.request.headers)} if call.request.headers else {}
    options |= {"fetch": Code("fetchWithBearer")} if call.is_bearer else {}
    client = {"apiKey": Variable(KEY_VARIABLE), "httpOptions": options}
    return script(
        block(
            uses_files and 'import fs from "node:fs";',
            call.request.is_background and 'import { setTimeout } from "node:timers/promises";',
            'import { GoogleGenAI } from "@google/genai";',
        ),
        call.is_bearer and _DROP_KEY_HEADER,
        _JAVASCRIPT.write(client, "const ai = new GoogleGenAI(", ");"),
        _generate(call) if call.is_generate else _interaction(call),
        call.request.is_background and _polling(),
        block(
            call.may_draw and "const pictures = [];",
            call.may_speak and "const audio = [];",
            _parts(call) if call.is_generate else _steps(call),
        ),
        call.may_draw and _SAVE_PICTURES,
        call.may_speak and _SAVE_AUDIO,
    )


def changes(body: JsonObject) -> bool:
    """Whether JavaScript cannot hold the body as it is: it rounds huge integers, and puts numbers first among keys."""
    return any(map(_is_changed, values_in(body)))


def _is_changed(value: Any) -> bool:
    if isinstance(value, dict):
        numbers = sorted((name for name in value if re.fullmatch("0|[1-9][0-9]{0,8}", name)), key=int)
        return list(value)[: len(numbers)] != numbers
    return isinstance(value, int) and abs(value) > 2**53


def _braced(heading: str, *lines: object) -> str:
    return under(f"{heading} {{", *lines, unit="  ") + "\n}"


def _generate(call: Call) -> str:
    arguments, config, extra = generate_arguments(call, str)
    config |= {"httpOptions": {"extraBody": extra}} if extra else {}
    arguments |= {"config": config} if config else {}
    name, method = ("stream", "generateContentStream") if call.request.is_streamed else ("response", "generateContent")
    return _JAVASCRIPT.write(arguments, f"const {name} = await ai.models.{method}(", ");")


def _interaction(call: Call) -> str:
    arguments, extra = interaction_arguments(call)
    name = "stream" if call.request.is_streamed else "interaction"
    start = f"{'let' if call.request.is_background else 'const'} {name} = await ai.interactions.create("
    # This SDK sends on whatever it is given.
    return _JAVASCRIPT.write(arguments | extra, start, ");")


def _polling() -> str:
    return _braced(
        'while (["queued", "in_progress"].includes(interaction.status))',
        f"await setTimeout({POLL_SECONDS * 1000});",
        "interaction = await ai.interactions.get(interaction.id);",
    )


def _keeping(call: Call, mime_type: str, data: str) -> str:
    kept = "audio" if call.may_speak else "pictures"
    if call.may_draw and call.may_speak:
        kept = f'(({mime_type}).startsWith("audio/") ? audio : pictures)'
    return f"{kept}.push([{mime_type}, {data}]);"


def _parts(call: Call) -> str:
    source = "chunk" if call.request.is_streamed else "response"
    if not (call.may_call_functions or call.saves_media or call.has_candidates):
        if not call.request.is_streamed:
            return "console.log(response.text);"
        shown = 'process.stdout.write(chunk.text ?? "");'
    else:
        parts = _braced(
            "for (const part of candidate.content?.parts ?? [])",
            "if (part.text && !part.thought) process.stdout.write(part.text);",
            call.may_call_functions and "if (part.functionCall) console.log(JSON.stringify(part.functionCall));",
            call.saves_media
            and f"if (part.inlineData) {_keeping(call, 'part.inlineData.mimeType', 'part.inlineData.data')}",
        )
        shown = _braced(
            f"for (const candidate of {source}.candidates ?? [])", parts, call.has_candidates and "console.log();"
        )
    whole = _braced("for await (const chunk of stream)", shown) if call.request.is_streamed else shown
    return block(whole, "console.log();")


def _steps(call: Call) -> str:
    content = block(
        "if (item.text) process.stdout.write(item.text);",
        call.saves_media and "if (item.data) " + _keeping(call, 'item.mime_type ?? "audio/l16"', "item.data"),
    )
    if call.request.is_streamed:
        events = _braced(
            "for await (const { step, delta, error } of stream)",
            "if (error) throw new Error(JSON.stringify(error));",
            call.may_call_functions and 'if (step?.type === "function_call") console.log(step.name, step.arguments);',
            call.may_call_functions and 'if (delta?.type === "arguments_delta") process.stdout.write(delta.arguments);',
            'const started = step?.type === "model_output" ? (step.content ?? []) : [];',
            _braced("for (const item of delta ? [delta] : started)", content),
        )
        return block(events, "console.log();")
    failure = _braced(
        'if (!["completed", "requires_action"].includes(interaction.status))',
        'console.error("Status:", interaction.status, interaction.errors ?? "");',
    )
    if not (call.may_call_functions or call.saves_media):
        return block("console.log(interaction.output_text);", failure)
    steps = _braced(
        "for (const step of interaction.steps ?? [])",
        call.may_call_functions and 'if (step.type === "function_call") console.log(step.name, step.arguments);',
        'if (step.type !== "model_output") continue;',
        _braced("for (const item of step.content ?? [])", content),
    )
    return block(steps, "console.log();", failure)
