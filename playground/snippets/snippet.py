"""An outgoing request as a script, with what its reader needs to run it."""

import io
import zipfile
from dataclasses import dataclass, replace
from itertools import groupby

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from playground.connections.models import Connection, Source
from playground.files.models import Attachment
from playground.gemini.media import referenced_id
from playground.gemini.protocols import ADAPTERS
from playground.inspector.outgoing import Outgoing
from playground.rendering.code import MAX_HIGHLIGHTED_CHARS, MAX_HIGHLIGHTED_LINE, highlight
from playground.snippets.languages import LANGUAGES, Language, curl, javascript
from playground.snippets.languages.call import KEY_VARIABLE, Call, scripted_body
from playground.snippets.languages.names import file_names
from playground.snippets.languages.sdk_fields import is_plain_model

_PROMPT_STAND_IN = "Write your prompt here."


@dataclass(frozen=True)
class Snippet:
    language: Language
    code: str
    files: dict[str, Attachment]
    """By the name under which the script reads them."""
    variables: dict[str, str]
    """Those of the environment, with what each holds."""
    needs_jq: bool
    notes: list[str]

    def html(self) -> SafeString:
        """A long line, such as a signature, stays plain, so that the rest can still be coloured."""
        runs = groupby(self.code.split("\n"), key=lambda line: len(line) <= MAX_HIGHLIGHTED_LINE)
        pieces = [(is_short, "\n".join(lines)) for is_short, lines in runs]
        if sum(len(text) for is_short, text in pieces if is_short) > MAX_HIGHLIGHTED_CHARS:
            return escape(self.code)
        return mark_safe("\n".join(highlight(text, self.language.lexer) for _is_short, text in pieces))

    def zipped(self) -> bytes:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            archive.writestr(self.language.file_name, self.code)
            for name, file in self.files.items():
                archive.writestr(name, file.read())
        return buffer.getvalue()


def snippet_of(outgoing: Outgoing, language: Language) -> Snippet:
    request, stored = outgoing.request, outgoing.files
    media = ADAPTERS[outgoing.protocol].media_in(request.body)
    types = {id: mime_type for holder, mime_type in media if (id := referenced_id(holder))}
    wishes = ((stored[id].name if id in stored else "", mime_type) for id, mime_type in types.items())
    names = dict(zip(types, file_names(wishes), strict=True))
    body = scripted_body(
        outgoing.protocol, request, names, {each.text: each.variable for each in outgoing.placeholders}
    )
    call = Call(outgoing.base_url, outgoing.version, outgoing.is_bearer, outgoing.protocol, request, body)
    notes = list(outgoing.notes)
    if Connection.objects.filter(source=Source.SANDBOX, base_url=outgoing.base_url).exists():
        notes.append(_("This address is the playground's own sandbox. Choose another connection for code to keep."))
    if missing := [name for id, name in names.items() if id not in stored]:
        notes.append(_("These files are no longer stored, so supply your own: %s.") % ", ".join(missing))
    if language is LANGUAGES["javascript"] and javascript.changes(body):
        notes.append(
            _(
                "JavaScript moves keys that are numbers to the front of an object, and rounds very large integers. "
                "That changes this request. Use curl or Python to send it exactly."
            )
        )
    if call.is_generate and language.is_sdk and not is_plain_model(request.model):
        notes.append(_("Google's SDKs may refuse this model's id, because of its punctuation. curl and httpx take it."))
    return Snippet(
        language,
        language.write(call),
        {name: stored[id] for id, name in names.items() if id in stored},
        {KEY_VARIABLE: _("your key")} | {each.variable: each.meaning for each in outgoing.placeholders},
        language is LANGUAGES["curl"] and curl.needs_jq(call),
        notes,
    )


def with_a_prompt(outgoing: Outgoing) -> Outgoing:
    """Before anything is typed, the history is empty or ends with the model's turn, and an upstream refuses both."""
    request = outgoing.request
    history = request.body.get(request.history_field, [])
    if outgoing.protocol == "generate":
        has_prompt = history and history[-1]["role"] == "user"
        prompt = {"role": "user", "parts": [{"text": _PROMPT_STAND_IN}]}
    else:
        has_prompt = history and history[-1].get("type") in ("user_input", "function_result")
        prompt = {"type": "user_input", "content": [{"type": "text", "text": _PROMPT_STAND_IN}]}
    if has_prompt:
        return outgoing
    note = _("Nothing is typed yet, so the code has “%s” in its place.") % _PROMPT_STAND_IN
    request = replace(request, body=request.body | {request.history_field: [*history, prompt]})
    return replace(outgoing, request=request, notes=[*outgoing.notes, note])
