"""Puts a Markdown reply together from stock sections and from what is true of the request."""

import io
import json
import re
from random import Random
from string import Template

from playground.sandbox.script.phrases import Phrases, phrases_for
from playground.sandbox.script.question import Attachment, Question, Result

QUOTED_CHARACTERS = 160
RESULT_CHARACTERS = 600
MAX_LISTED = 20
IMAGE_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")

WANTS_GUIDE = re.compile(
    r"\b(?:detailed|in detail|(?<!how )long|guide|essay|tutorial)\b|详细|指南|教程|长文", re.IGNORECASE
)
WANTS_REASONING = re.compile(r"\b(?:puzzle|riddle|step by step|reason|prove|solve)|谜|推理|一步步", re.IGNORECASE)
COUNTING_QUESTION = re.compile(r"\bhow (?:many|much|long|old|can)\b|多少|多久", re.IGNORECASE)
WANTS_SECTION = {
    "formula": re.compile(r"\b(?:formula|equation|maths?\b|latex)|公式|方程", re.IGNORECASE),
    "table": re.compile(r"\b(?:tables?|compare)\b|表格|对比", re.IGNORECASE),
    "code": re.compile(r"\b(?:code|python|script|program)\b|代码|程序", re.IGNORECASE),
}


def write_markdown(question: Question, random: Random) -> str:
    phrases = phrases_for(question.text)
    blocks = [phrases.label, *describe_attachments(question.attachments, phrases)]
    if question.results:
        blocks += [_report(result, phrases) for result in question.results[:MAX_LISTED]]
    elif not question.attachments:
        blocks += _body(question, phrases, random)
    return "\n\n".join([*blocks, random.choice(phrases.closings)])


def _body(question: Question, phrases: Phrases, random: Random) -> list[str]:
    if names := _section_names(question):
        figures = _figures(random)
        return [Figures(random.choice(phrases.sections[name])).substitute(figures) for name in names]
    quote = [random.choice(phrases.openings), "> " + plain(question.text, QUOTED_CHARACTERS)]
    facts = phrases.facts.format(model=question.model.id, turn=question.turn)
    return [
        *(quote if question.text else []),
        facts + (phrases.instructed if question.instructed else ""),
        "\n".join(f"- {tip}" for tip in random.sample(phrases.tips, 3)),
    ]


def _section_names(question: Question) -> list[str]:
    text = question.text
    if WANTS_GUIDE.search(text):
        return ["guide", *WANTS_SECTION, "checklist"]
    if WANTS_REASONING.search(text) or (question.show_thoughts and COUNTING_QUESTION.search(text)):
        return ["puzzle"]
    return [name for name, wanted in WANTS_SECTION.items() if wanted.search(text)]


class Figures(Template):
    """Fills in `@name`, since `$` and braces belong to LaTeX."""

    delimiter = "@"


def _figures(random: Random) -> dict[str, int]:
    base, pen, gap = random.randint(1, 4), random.randint(2, 9), random.randrange(10, 60, 2)
    waits = {f"wait{attempt}": base * 2**attempt for attempt in range(4)}
    sums = {f"sum{attempt}": base * (2 ** (attempt + 1) - 1) for attempt in range(4)}
    puzzle = {"pen": pen, "gap": gap, "book": pen + gap, "both": 2 * pen + gap, "twice": 2 * pen}
    return {"base": base, "cap": random.choice((45, 60, 90)), **waits, **sums, **puzzle}


def describe_attachments(attachments: list[Attachment], phrases: Phrases) -> list[str]:
    return [phrases.attachments, _listed(attachments, phrases)] if attachments else []


def _listed(attachments: list[Attachment], phrases: Phrases) -> str:
    return "\n".join(_describe(attachment, phrases) for attachment in attachments[:MAX_LISTED])


def _describe(attachment: Attachment, phrases: Phrases) -> str:
    facts = [f"**{plain(attachment.mime_type, 80)}**"] if attachment.mime_type else []
    if attachment.size is not None:
        facts += [phrases.size.format(bytes=attachment.size), phrases.uploaded]
    elif attachment.uri:
        facts.append(phrases.linked.format(uri=plain(attachment.uri, QUOTED_CHARACTERS)))
    else:
        facts.append(phrases.size.format(bytes=len(attachment.data)))
        if attachment.mime_type.startswith("image/") and (pixels := _pixel_size(attachment.data)):
            facts.append(phrases.pixels.format(*pixels))
    options = {name: getattr(attachment, name) for name in phrases.options}
    facts += [phrases.options[name].format(value) for name, value in options.items() if value not in (None, "")]
    return "- " + ", ".join(facts)


def _pixel_size(data: bytes) -> tuple[int, int] | None:
    from PIL import Image

    try:
        # Opening reads the header only.
        with Image.open(io.BytesIO(data), formats=IMAGE_FORMATS) as image:
            return image.size
    except (OSError, ValueError, Image.DecompressionBombError):
        return None


def _report(result: Result, phrases: Phrases) -> str:
    # No line of JSON starts with a backtick, so the value cannot close the fence.
    value = json.dumps(result.value, ensure_ascii=False, indent=2)
    shown = value if len(value) <= RESULT_CHARACTERS else value[:RESULT_CHARACTERS] + "…"
    heading = (phrases.failure if result.failed else phrases.result).format(name=plain(result.name, 128))
    files = [phrases.result_files, _listed(result.attachments, phrases)] if result.attachments else []
    return "\n\n".join([heading, f"```json\n{shown}\n```", *files])


def plain(text: str, limit: int) -> str:
    """The user's words on one line, shortened, and escaped so that Markdown shows them as they are."""
    line = " ".join(text[: limit * 4].split())
    line = line if len(line) <= limit else line[:limit].rstrip() + "…"
    return re.sub(r"([\\`*_\[\]<>#|$~&]|^[-+])", r"\\\1", line)
