"""Telling TeX from prices, and TeX as MathML."""

import re
from functools import lru_cache
from html import unescape
from typing import TYPE_CHECKING

from .characters import escape

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

MAX_FORMULA_CHARS = 3_000
_MAX_DEPTH = 40

# No formula holds a backtick, a blank line or its own opener, so a failed search ends early.
FORMULA = (
    r"\$\$(?:[^$`\\\n]|\\[^`]|\n(?![ \t>]*\n))++\$\$"
    r"|\$(?<![A-Za-z0-9$]\$)(?!\s)(?:[^$`\\\n]|\\[^`\n])++(?<![\s(/=])\$(?![A-Za-z0-9])"
    r"|\\\((?:[^`\\\n]|\\[^()`\n])++\\\)"
    r"|\\\[(?:[^`\\\n]|\\[^][`]|\n(?![ \t>]*\n))++\\\]"
)
_PRICE_OR_PROSE = re.compile(r"^[\d.,]+[A-Za-z]{0,2}(?:,? [A-Za-z]{2,} |-$)|\*\*|\]\(|^[^\\]*[\u3000-\u9fff\uff0c]")
_MATHS_SIGN = re.compile(r"[\\^_=+<>\n]|^ .* $")
# Macros can expand without bound, and the rest hide their argument.
_REFUSED_COMMAND = re.compile(r"\\(?:(?:re)?new(?:command|environment)|def|let|Declare\w+|href|class|style)\b")

MATHML_TAGS = frozenset(
    re.findall(
        r"\w+",
        "math menclose mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow mspace msqrt mstyle "
        "msub msubsup msup mtable mtd mtext mtr munder munderover",
    )
)
MATHML_ATTRIBUTES = frozenset(
    re.findall(
        r"\w+",
        "accent accentunder columnalign display displaystyle fence form largeop linethickness mathvariant maxsize "
        "minsize movablelimits notation stretchy width",
    )
)
_ATTRIBUTE_VALUE = re.compile(r"[a-z -]+|-?\d(?:\.\d+)?[a-z]*")


def is_formula(source: str) -> bool:
    """Whether a match of FORMULA is maths, and not a pair of prices or of escaped brackets."""
    if source.startswith("\\["):
        return _MATHS_SIGN.search(source[2:-2]) is not None
    return source.startswith(("$$", "\\(")) or not _PRICE_OR_PROSE.search(source[1:-1])


def render_formula(source: str) -> str:
    """A formula, given with its delimiters, as MathML; as its source if it is broken."""
    mathml = _mathml(source) if len(source) <= MAX_FORMULA_CHARS and not _REFUSED_COMMAND.search(source) else None
    return mathml or escape(source).replace("\n", "<br>")


@lru_cache(maxsize=512)
def _mathml(source: str) -> str | None:
    from latex2mathml.converter import convert_to_element

    block = source.startswith(("$$", "\\["))
    tex = source[2:-2] if block or source.startswith("\\(") else source[1:-1]
    braces = re.sub(r"\\.", "", tex)
    if braces.count("{") != braces.count("}"):
        return None
    # A bare % would start a comment, and > at the start of a line belongs to a quotation.
    tex = re.sub(r"\n[ \t]*>[ \t>]*", "\n", re.sub(r"(?<!\\)%", r"\\%", tex))
    # The converter knows the unnumbered alignment under one name only.
    tex = re.sub(r"(\\(?:begin|end))\{(?:aligned|gathered|gather\*?)\}", r"\1{align*}", tex)
    try:
        return _serialise(convert_to_element(tex, display="block" if block else "inline"), 0)
    except Exception:  # The converter's errors share no base class, and include IndexError and StopIteration.
        return None


def _serialise(element: "Element", depth: int) -> str:
    """The converter's own serialiser lets markup in \\text{} through."""
    if depth > _MAX_DEPTH:
        raise RecursionError
    content = escape(unescape(element.text or "")) + "".join(_serialise(child, depth + 1) for child in element)
    if element.tag not in MATHML_TAGS:
        return content
    attributes = "".join(
        f' {name}="{value}"'
        for name, value in element.attrib.items()
        if name in MATHML_ATTRIBUTES and _ATTRIBUTE_VALUE.fullmatch(value)
    )
    return f"<{element.tag}{attributes}>{content}</{element.tag}>"
