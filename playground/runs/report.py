"""A reply as a Markdown file, with its citations and sources."""

import re
from collections.abc import Iterator

from django.utils.translation import gettext as _

from playground.gemini.fences import fenced
from playground.gemini.reply import Candidate, Code, CodeOutput, Media, Text
from playground.rendering import displayable, marked_markdown
from playground.runs.sources import NumberedSource, cited_numbers, numbered_sources, one_line

_HEADING = re.compile(r"^#{1,3} +(.+)", re.MULTILINE)
_MARKUP = re.compile(r"[][\\`*_<>&|~$#!]|:(?=//)|(?<=www)\.|@|^[-+]|(?<=\d)[.)](?= )")
_NAME_CHARACTERS = 60


def report_markdown(candidate: Candidate, *, is_json: bool = False) -> str:
    sections = list(_blocks(candidate, is_json))
    if sources := numbered_sources(candidate.grounding):
        sections += [f"## {_('Sources')}", "\n".join(line for source in sources for line in _source_lines(source))]
    return displayable("\n\n".join(section.strip("\n") for section in sections) + "\n")


def report_file_name(candidate: Candidate) -> str:
    """From the first heading, in letters and digits alone."""
    heading = _HEADING.search(candidate.text())
    words = re.findall(r"[^\W_]+", heading[1][:_NAME_CHARACTERS]) if heading else []
    return "-".join(["report", *words]) + ".md"


def _blocks(candidate: Candidate, is_json: bool) -> Iterator[str]:
    for position, block in enumerate(candidate.blocks):
        match block:
            case Text(is_thought=False) if is_json:
                yield fenced(block.text, "json")
            case Text(is_thought=False):
                yield marked_markdown(block.text, cited_numbers(candidate.grounding, position))
            case Media(is_thought=False):
                note = _("A generated file (%(type)s) belongs here. Download it from the conversation.")
                yield f"*{note % {'type': _as_text(block.mime_type)}}*"
            case Code():
                yield fenced(block.code, re.sub(r"\W", "", block.language.lower()))
            case CodeOutput() if block.output:
                yield fenced(block.output, "text")


def _source_lines(source: NumberedSource) -> Iterator[str]:
    lead = f"{source.number}. "
    yield lead + " · ".join([_linked(source.title, source.link), *map(_as_text, source.remarks)])
    for review in source.reviews:
        words = f": {_as_text(review['text'])}" if review["text"] else ""
        yield f"{' ' * len(lead)}- {_linked(review['title'], review['link'])}{words}"


def _linked(title: str, link: str) -> str:
    return f"[{_as_text(title)}](<{link}>)" if link else _as_text(title)


def _as_text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))
