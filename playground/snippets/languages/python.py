"""What the two Python scripts share."""

from dataclasses import replace
from typing import Any

from playground.snippets.languages.call import KEY_VARIABLE, Call, File, Variable, values_in
from playground.snippets.languages.literals import Code, Syntax, block, quoted, script

BEARER = Code(f"f\"Bearer {{os.environ['{KEY_VARIABLE}']}}\"")
RUNNING = '("queued", "in_progress")'

_SAVE_PICTURES = """\
for number, (mime_type, data) in enumerate(pictures, 1):
    path = Path(f"output-{number}{mimetypes.guess_extension(mime_type) or '.bin'}")
    path.write_bytes(data)
    print("Saved", path)"""
_SAVE_AUDIO = """\
if audio:
    mime_type, data = audio[0][0].lower(), b"".join(piece for _, piece in audio)
    if mime_type.startswith(("audio/l16", "audio/pcm")):  # Raw samples need a header.
        path, rate = "output.wav", re.search(r"rate=(\\d+)", mime_type)
        with wave.open(path, "wb") as file:
            file.setparams((1, 2, int(rate[1]) if rate else 24000, 0, "NONE", ""))
            file.writeframes(data)
    else:
        path = "output." + re.search(r"/(\\w+)", mime_type)[1]
        Path(path).write_bytes(data)
    print("Saved", path)"""


def _outside(source: File | Variable) -> str:
    if isinstance(source, Variable):
        return f"os.environ[{quoted(source.name)}]"
    data = f"Path({quoted(source.name)}).read_bytes()"
    forms = {"bytes": data, "text": f'{data}.decode("utf-8-sig")', "base64": f"base64.b64encode({data}).decode()"}
    return forms[source.read_as]


PYTHON = Syntax("    ", lambda value: quoted(value) if isinstance(value, str) else repr(value), _outside, joiner="")


def imports(values: Any, own_code: str) -> str:
    """Those of the standard library. `own_code` has none of the user's text, which might look like code."""
    used = own_code + "".join(
        _outside(replace(each, name="")) for each in values_in(values) if isinstance(each, File | Variable)
    )
    modules = ("base64", "json", "mimetypes", "os", "re", "sys", "time", "wave")
    return block(
        *(f"import {name}" for name in modules if name == "os" or f"{name}." in used),
        "Path(" in used and "from pathlib import Path",
    )


def media_lists(call: Call) -> str:
    return block(call.may_draw and "pictures = []", call.may_speak and "audio = []")


def keeping(call: Call, mime_type: str, data: str) -> str:
    """The statement that keeps a piece of media for `saving`."""
    if call.may_draw and call.may_speak:
        return block(
            f"mime_type = {mime_type}",
            'kept = audio if mime_type.startswith("audio/") else pictures',
            f"kept.append((mime_type, {data}))",
        )
    return f"{'audio' if call.may_speak else 'pictures'}.append(({mime_type}, {data}))"


def saving(call: Call) -> str:
    return script(call.may_draw and _SAVE_PICTURES, call.may_speak and _SAVE_AUDIO).rstrip()
