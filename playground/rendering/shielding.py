"""Hiding from the Markdown parser what it would drop or misread.

The stand-ins are Unicode noncharacters, which no text may use. All of them are undone after parsing, so one that lands
in code does no harm.
"""

import re
from urllib.parse import quote

from .maths import FORMULA, is_formula

INERT = "\ufdd0"  # Breaks up syntax, and shows as nothing.
_PIPE = "\ufdd1"
_TILDE = "\ufdd2"
_URL_END = "\ufdd3"  # Follows a "<", which is the only visible character that ends a bare URL.
FORMULA_SLOT = re.compile("\ufdd4(\\d+)\ufdd5")
_RESERVED = re.compile("[\ufdd1-\ufdd5]|&#(?:[xX]0*[fF][dD][dD][0-5]|0*649(?:7[6-9]|8[01]));")

_INLINE = re.compile(
    r"(?m:^)[-+*>\d.) \t]*+(?P<fence>`{3,}+(?=[^`\n]*\n)|~{3,}+)(?s:.*?)(?:\n[ \t>]*+(?P=fence)[`~]*|\Z)"
    r"|(?=[`~$\\h])(?:(?P<ticks>`++)(?:[^\n]{1,500}?(?<!`)(?P=ticks)(?!`))?"
    r"|(?P<url>https?://[^\s<>`)\]|\u3000-\u303f\uff00-\uff20]*+)(?P<stop>[\u3001-\u303f\uff00-\uff20])?"
    rf"|(?P<formula>{FORMULA})"
    r"|\\.|~~|(?P<tilde>~))"
)
_INLINE_HINT = re.compile(r"[~$\\]|://")
_HTML_START = re.compile(r"<(?<!\]\(<)(?=[A-Za-z/!?])(?![\w.+-]++(?:://|@)[^\s<>]*+>|mailto:)")
_DEFINITION = re.compile(r"""^ {0,3}\[([^][\n^\\]{1,200})\]: *<?((?:https?://|mailto:)[^\s<>]+)""", re.MULTILINE)
DELIMITER_ROW = r"(?=[-: \t]*+\|)\|?+(?:[ \t]*+:?-++:?[ \t]*+(?:\||$))++[ \t]*+$"
_TABLE = re.compile(rf"\n[ \t>]*+({DELIMITER_ROW})((?:\n[ \t>]*+[^\n]++)++)", re.MULTILINE)
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_CODE_SPAN = re.compile(r"`[^`]*`")


def shield(text: str) -> tuple[str, list[str]]:
    """The text to parse, and the formulas that were taken out of it."""
    formulas: list[str] = []

    def shield_inline(match: re.Match[str]) -> str:
        if match["formula"] and is_formula(match[0]):
            formulas.append(match[0])
            return f"\ufdd4{len(formulas) - 1}\ufdd5"
        if match["stop"]:
            return f"{match['url']}<{_URL_END}{match['stop']}"
        # A single tilde means "about" or a range far more often than deletion.
        return _TILDE if match["tilde"] else match[0]

    if not text.isascii() or "&#" in text:
        text = _RESERVED.sub("\ufffd", text)
    if _INLINE_HINT.search(text):
        text = _INLINE.sub(shield_inline, text)
    if "<" in text:
        text = _HTML_START.sub("<" + INERT, text)
    if "|" in text:
        text = _TABLE.sub(_keep_excess_cells, text)
    if "]:" in text:
        text = _keep_definitions(text)
    return text, formulas


def unshield(html: str) -> str:
    if html.isascii():
        return html
    return html.replace(INERT, "").replace(_PIPE, "|").replace(_TILDE, "~").replace("&lt;" + _URL_END, "")


def unshield_url(url: str, formulas: list[str]) -> str:
    """The same for a link's address, where the parser has percent-encoded the stand-ins."""
    if "%EF%B7%9" not in url:
        return url
    for stand_in, original in ((INERT, ""), (_PIPE, "%7C"), (_TILDE, "~"), ("<" + _URL_END, "")):
        url = url.replace(quote(stand_in), original)

    def restore(slot: re.Match[str]) -> str:
        return quote(formulas[int(slot[1])], safe="$/") if int(slot[1]) < len(formulas) else slot[0]

    return re.sub(r"%EF%B7%94(\d{1,9})%EF%B7%95", restore, url)


def _keep_definitions(text: str) -> str:
    """Link definitions stay in view as text, and a copy of those with a usable address does the defining."""
    copies = "".join(f"[{label}]: <{url}>\n" for label, url in _DEFINITION.findall(text) if label.strip())
    return copies + "\n" + text.replace("]:", f"{INERT}]{INERT}:")


def _keep_excess_cells(table: re.Match[str]) -> str:
    """Cells beyond the header's join the last one."""
    columns = table[1].strip("| \t").count("|") + 1
    rows = [_fit_row(row, columns) if row.count("|") >= columns else row for row in table[2].split("\n")]
    return table[0][: table.start(2) - table.start()] + "\n".join(rows)


def _fit_row(row: str, columns: int) -> str:
    cells = row.lstrip(" \t>").removeprefix("|")
    start = row[: len(row) - len(cells)]
    cells = cells.rstrip().removesuffix("|")
    if cells.count("|") < columns:
        return row
    end = row[len(start) + len(cells) :]
    cells = _CODE_SPAN.sub(lambda span: _CELL_BORDER.sub(_PIPE, span[0]), cells)
    *fitting, last = _CELL_BORDER.split(cells, maxsplit=columns - 1) if columns > 1 else [cells]
    return start + "|".join([*fitting, _CELL_BORDER.sub(_PIPE, last)]) + end
