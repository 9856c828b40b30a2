"""Regular expressions through RE2, which takes linear time and lets go of the GIL."""

import re
import unicodedata
from functools import lru_cache
from typing import Any

from playground.evaluations.checks.kinds import Finding, found
from playground.evaluations.checks.texts import excerpt
from playground.gemini.json_types import JsonObject

# RE2's own shorthands know only ASCII.
_CLASSES = {r"\w": r"\pL\pM\pN_", r"\d": r"\p{Nd}", r"\s": r"\s\v\x85\pZ"}
_NEGATED_INSIDE_A_SET = {r"\D": r"\P{Nd}", r"\W": r"\pC\pZ\pS\p{Pd}\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Po}"}
_PIECE = re.compile(r"\\Q.*?(?:\\E|\Z)|\\u[0-9a-fA-F]{4}|\\.|\[:\^?[a-z]+:\]|\[\^?\]?|.", re.DOTALL)


class PatternError(ValueError):
    def __init__(self, cause: str, detail: str = "") -> None:
        super().__init__(cause)
        self.cause, self.detail = cause, detail


@lru_cache(maxsize=32)
def compiled(pattern: str, match_case: bool) -> Any:
    """Raises PatternError."""
    import re2

    pieces = _PIECE.findall(unicodedata.normalize("NFC", pattern))
    if {r"\b", r"\B"} & set(pieces) and any(piece.isalpha() and not piece.isascii() for piece in pieces):
        raise PatternError("boundary")
    options = re2.Options()
    options.case_sensitive, options.log_errors, options.never_capture = match_case, False, True
    try:
        return re2.compile(_for_any_script(pieces), options)
    except re2.error as error:
        raise _diagnosis(error.args[0].decode(errors="replace")) from None


def matches(check: JsonObject, text: str) -> Finding:
    # Models often end with a line break, before which RE2's `$` does not match.
    text = unicodedata.normalize("NFC", text.strip()).encode(errors="replace").decode()
    if match := compiled(check["pattern"], bool(check.get("match_case"))).search(text):
        return found(True, "matched", got=excerpt(match.group()))
    return found(False, "unmatched", expected=excerpt(check["pattern"]), got=excerpt(text))


def _for_any_script(pieces: list[str]) -> str:
    written, in_set = [], False
    for piece in pieces:
        if piece.startswith(r"\u") and len(piece) > 2:
            written.append(rf"\x{{{piece[2:]}}}")
        elif in_set:
            written.append(_CLASSES.get(piece) or _NEGATED_INSIDE_A_SET.get(piece, piece))
            in_set = piece not in ("]", "[]", "[^]")
        elif members := _CLASSES.get(piece.lower()):
            written.append(f"[{'^' * piece.isupper()}{members}]")
        else:
            written.append(piece)
            in_set = piece.startswith("[") and not piece.endswith(":]")
    return "".join(written)


def _diagnosis(message: str) -> PatternError:
    if re.search(r": \(\?<?[=!]", message):
        return PatternError("lookaround")
    if re.search(r"escape sequence: \\[1-9k]", message):
        return PatternError("backreference")
    if "too large" in message or "repetition size" in message:
        return PatternError("too-large")
    if message.startswith(("missing", "unexpected )")):
        return PatternError("bracket")
    return PatternError("other", message)
