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
    if sources := source_list(candidate):
        sections += [f"## {_('Sources')}", sources]
    return displayable("\n\n".join(section.strip("\n") for section in sections) + "\n")


def source_list(candidate: Candidate) -> str:
    return "\n".join(line for source in numbered_sources(candidate.grounding) for line in _source_lines(source))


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
                yield f"*{note % {'type': as_plain_text(block.mime_type)}}*"
            case Code():
                yield fenced(block.code, re.sub(r"\W", "", block.language.lower()))
            case CodeOutput() if block.output:
                yield fenced(block.output, "text")


def _source_lines(source: NumberedSource) -> Iterator[str]:
    lead = f"{source.number}. "
    yield lead + " · ".join([linked(source.title, source.link), *map(as_plain_text, source.remarks)])
    for review in source.reviews:
        words = f": {as_plain_text(review['text'])}" if review["text"] else ""
        yield f"{' ' * len(lead)}- {linked(review['title'], review['link'])}{words}"


def linked(title: str, link: str) -> str:
    return f"[{as_plain_text(title)}](<{link}>)" if link else as_plain_text(title)


def as_plain_text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))
