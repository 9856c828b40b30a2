"""Markdown as safe HTML."""

import re
from collections.abc import Callable
from html import unescape
from itertools import accumulate
from urllib.parse import unquote

import comrak
import nh3

from .characters import escape, page_text
from .code import CODE_BLOCK_END, HIGHLIGHT_TAGS, code_block_start, highlight
from .maths import MATHML_ATTRIBUTES, MATHML_TAGS, render_formula
from .shielding import FORMULA_SLOT, INERT, shield, unshield, unshield_url

Highlighter = Callable[[str, str], str]

# Browsers flatten a tree deeper than 512, and the sanitiser's time grows with the square of the depth.
_MAX_NESTING = 64
# Padded table rows and repeated references can make a little text into a lot of HTML.
_MAX_EXPANSION = 60

_EXTENSIONS = comrak.ExtensionOptions(
    strikethrough=True, table=True, autolink=True, tasklist=True, cjk_friendly_emphasis=True
)
_PARSING = comrak.ParseOptions()
# Raw HTML is escaped. unsafe_ only keeps refused addresses, so that they can be shown as text.
_RENDERING = comrak.RenderOptions(hardbreaks=True, escape=True, unsafe_=True, compact_html=True, full_info_string=True)

_TEXT_TAGS = "a blockquote br code del em h1 h2 h3 h4 h5 h6 hr li ol p pre strong sup table tbody td th thead tr ul"
_SANITISER = nh3.Cleaner(
    tags={*_TEXT_TAGS.split(), "button", "div", "span", *HIGHLIGHT_TAGS, *MATHML_TAGS},
    attributes={
        "*": set(),
        "a": {"href"},
        "ol": {"start"},
        "td": {"align"},
        "th": {"align"},
        "button": {"data-copy-code"},
        **{tag: set(MATHML_ATTRIBUTES) for tag in MATHML_TAGS},
    },
    tag_attribute_values={"button": {"type": {"button"}}, "div": {"tabindex": {"0"}}},
    allowed_classes={
        "div": {"code-block", "code-head", "table-scroll"},
        "button": {"icon-button"},
        "i": {"icon", "icon-copy"},
        "span": {"task"},
    },
    set_tag_attribute_values={"a": {"target": "_blank"}},
    link_rel="noopener noreferrer nofollow",
    url_schemes={"http", "https", "mailto"},
    url_relative="deny",
)

_NESTING_TAG = re.compile(r"<(/?)(?:blockquote|li|em|strong|del)>")
_CODE = re.compile(r"<pre><code([^>]*)>([^<]*)</code></pre>|<code>[^<]*</code>")
_CODE_INFO = re.compile(r'(class="language-|data-meta=")([^"]*)"')
_IMAGE = re.compile(r'<img src="([^"]*)" alt="([^"]*)"(?: title="([^"]*)")? />')
_LINK = re.compile(r'<a href="([^"]*)"(?: title="([^"]*)")?>(.*?)</a>', re.DOTALL)
_LINK_TAG = re.compile(r"</?a\b[^>]*>")
_CELL = re.compile(r"<t[dh][ >].*?</t[dh]>")
_TYPED_BREAK = re.compile(rf"(<code>[^<]*)|&lt;{INERT}br ?/?&gt;")
_CHECKBOX = re.compile(r'<input type="checkbox"( checked="")? disabled="" />')
_FORMULA_AND_BREAK = re.compile(FORMULA_SLOT.pattern + "(<br />|)")
_FOOTNOTE = re.compile(rf"(<code[^<]*|<[^>]*>)|\[\^(\d{{1,3}}){INERT}?\](?:{INERT}:)?")


def render_markdown(text: str) -> str:
    """Safe HTML in which every word of the text can be seen."""
    return to_html(page_text(text), highlight)


def to_html(text: str, highlighter: Highlighter | None) -> str:
    """Render page text. Without a highlighter, code stays plain."""
    source, formulas = shield(text)
    html = comrak.markdown_to_html(source, _EXTENSIONS, _PARSING, _RENDERING)
    if len(html) > _MAX_EXPANSION * (len(text) + 20) or _nests_too_deeply(html):
        return _SANITISER.clean("<p>" + escape(text).replace("\n", "<br>") + "</p>")
    if "<a " in html or "<img " in html:
        html = _finish_links(html, formulas)
    if "<table>" in html:
        html = _finish_tables(html)
    if "<input " in html:
        # A form control would need a label.
        html = _CHECKBOX.sub(lambda box: f'<span class="task">{"☑" if box[1] else "☐"}</span>', html)
    if "[^" in html:
        # Footnotes stay where they were written and link nowhere, so they need no ids.
        html = _FOOTNOTE.sub(lambda match: match[1] or f"<sup>{match[2]}</sup>", html)
    html = unshield(html)
    if formulas or "<pre>" in html:
        html = _CODE.sub(lambda match: _finish_code(match, formulas, highlighter), html)
    if formulas:
        html = _FORMULA_AND_BREAK.sub(lambda slot: _finish_formula(formulas[int(slot[1])], slot[2]), html)
    return _SANITISER.clean(html)


def _nests_too_deeply(html: str) -> bool:
    if html.count("</") <= _MAX_NESTING:
        return False
    return max(accumulate(-1 if slash else 1 for slash in _NESTING_TAG.findall(html)), default=0) > _MAX_NESTING


def _finish_links(html: str, formulas: list[str]) -> str:
    def link(url: str, title: str | None, label: str) -> str:
        url = unshield_url(url, formulas)
        address = escape(page_text(unquote(unescape(url))))
        note = f" ({title})" if title else ""
        if "href=" in _SANITISER.clean(f'<a href="{url}">'):
            return f'<a href="{url}">{label or address}</a>{note}'
        return f"{label} ({address}){note}" if label and address not in ("", label) else (label or address) + note

    def image(match: re.Match[str]) -> str:
        # Fetching an image would hand its address, and whatever was put in it, to another host.
        return link(match[1], match[3], match[2])

    def anchor(match: re.Match[str]) -> str:
        return link(match[1], match[2], _LINK_TAG.sub("", _IMAGE.sub(image, match[3])))

    return _IMAGE.sub(image, _LINK.sub(anchor, html))


def _finish_tables(html: str) -> str:
    if f"&lt;{INERT}br" in html:
        html = _CELL.sub(lambda cell: _TYPED_BREAK.sub(lambda match: match[1] or "<br>", cell[0]), html)
    return html.replace("<table>", '<div class="table-scroll" tabindex="0"><table>').replace(
        "</table>", "</table></div>"
    )


def _finish_formula(source: str, line_break: str) -> str:
    html = render_formula(source)
    return html if html.startswith('<math display="block"') else html + line_break


def _finish_code(match: re.Match[str], formulas: list[str], highlighter: Highlighter | None) -> str:
    def with_formula_source(html: str) -> str:
        return FORMULA_SLOT.sub(lambda slot: escape(formulas[int(slot[1])]), html) if formulas else html

    if match[2] is None:
        return with_formula_source(match[0])
    # The language, then the rest of the fence's line. The parser writes the two in no fixed order.
    info = [words for _, words in sorted(_CODE_INFO.findall(match[1]))]
    code = with_formula_source(match[2]).rstrip("\n")
    if highlighter and info:
        code = highlighter(unescape(code), info[0])
    return code_block_start(with_formula_source(" ".join(info))) + code + CODE_BLOCK_END
