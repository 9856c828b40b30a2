"""One turn as sections of Markdown. `mentions` has, by attachment id, the words or the link that stand for a file."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from datetime import UTC

from django.utils.translation import gettext as _

from playground.gemini.fences import fenced
from playground.gemini.json_types import JsonObject
from playground.gemini.prompts import prompt_results, prompt_text
from playground.gemini.protocols import read_reply
from playground.gemini.reply import Call, Candidate, Code, CodeOutput, Media, Text, ToolCall, ToolResult
from playground.rendering import marked_markdown
from playground.runs.copies import copied_reply, copied_settings
from playground.runs.endings import STATUS_LOOKS, candidate_ending, reply_ending
from playground.runs.models import Run, Turn
from playground.runs.report import as_plain_text, source_list
from playground.runs.sources import cited_numbers
from playground.runs.templatetags.figures import dollars, duration
from playground.runs.variables import sent_instruction


def prompt_sections(
    turn: Turn, author: str, mentions: Mapping[str, str], filled_names: Collection[str]
) -> Iterator[str]:
    yield f"## {as_plain_text(author or _('Someone'))} · {turn.created_at.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
    for result in prompt_results(turn.content):
        label = _("Mock result of %s") if turn.is_mocked else _("Result of %s")
        yield _labelled(label % result.name, result.response)
    yield "\n".join(f"- {mention}" for mention in mentions.values())
    # The page shows a prompt as it was typed, and a fence keeps it so.
    if text := prompt_text(turn.content):
        yield fenced(text, "text")
    if filled_names:
        yield f"*{as_plain_text(_('Sent with the values of: %s') % ', '.join(filled_names))}*"


def reply_sections(turn: Turn, mentions: Mapping[str, str], earlier_settings: JsonObject | None) -> Iterator[str]:
    run = turn.run
    reply = read_reply(turn.protocol, copied_reply(turn.protocol, turn.content, keeps_suggestions=False))
    yield f"## {as_plain_text(run.model)}"
    if (settings := copied_settings(run.settings)) != (earlier_settings and copied_settings(earlier_settings)):
        instruction = sent_instruction(settings)
        settings.pop("system_instruction", None)
        if instruction:
            yield f"**{_('System instruction')}**\n\n{fenced(instruction, 'text')}"
        yield _labelled(_("Settings"), settings)
    candidates = reply.in_order()
    for number, candidate in enumerate(candidates, 1):
        if len(candidates) > 1:
            yield f"### {_('Candidate %d') % number}"
        yield from _blocks(candidate, mentions, run.output == "json")
        if sources := source_list(candidate):
            yield f"**{_('Sources')}**\n\n{sources}"
    if not run.is_running:
        for ending in filter(None, [*(candidate_ending(run, each) for each in candidates), reply_ending(run, reply)]):
            yield f"> {as_plain_text(f'{ending.headline}. {ending.message}')}"
    yield f"*{' · '.join(_figures(run))}*"


def _blocks(candidate: Candidate, mentions: Mapping[str, str], is_json: bool) -> Iterator[str]:
    for position, block in enumerate(candidate.blocks):
        match block:
            case Text(is_thought=True):
                yield _quoted(f"**{_('Thinking')}**\n\n{block.text.strip()}")
            case Text() if is_json:
                yield fenced(block.text, "json")
            case Text():
                yield _closed(marked_markdown(block.text, cited_numbers(candidate.grounding, position)).strip("\n"))
            case Media():
                yield mentions.get(block.attachment_id) or as_plain_text(block.uri or block.mime_type)
            case Call():
                yield _labelled(_("Call of %s") % block.name, block.unreadable_arguments or block.arguments)
            case ToolCall():
                yield _labelled(_("Call of %s") % (block.name or block.tool), block.arguments)
            case ToolResult():
                yield _labelled(_("Result of %s") % (block.name or block.tool), block.result)
            case Code():
                yield fenced(block.code, re.sub(r"\W", "", block.language.lower()))
            case CodeOutput():
                yield fenced(block.output, "text")


def _figures(run: Run) -> Iterator[str]:
    yield _("Still running") if run.is_running else str(STATUS_LOOKS[run.status].label)
    if run.is_simulated:
        yield _("simulated")
    if run.origin:
        yield run.get_origin_display()
    if run.total_ms is not None:
        yield duration(run.total_ms)
    if run.input_tokens or run.output_tokens or run.thinking_tokens:
        yield _("%(input_tokens)d tokens in, %(output_tokens)d out, %(thinking_tokens)d thinking") % vars(run)
    if run.cost is not None:
        yield as_plain_text(dollars(run.cost))


def _labelled(label: str, value: object) -> str:
    return f"**{as_plain_text(label)}**\n\n{fenced(json.dumps(value, ensure_ascii=False, indent=2), 'json')}"


def _quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in re.split(r"\r\n?|\n", text))


def _closed(markdown: str) -> str:
    """A reply that was cut short inside a code block would swallow the rest of the document."""
    opened = ""
    for fence, rest in re.findall(r"^(`{3,}|~{3,})(.*)", markdown, re.MULTILINE):
        if not opened and "`" not in rest:
            opened = fence
        elif fence.startswith(opened) and not rest.strip():
            opened = ""
    return f"{markdown}\n{opened}" if opened else markdown
