"""Code blocks, and their highlighting."""

import re
import time
from functools import cache
from typing import TYPE_CHECKING

from .characters import escape, page_text

if TYPE_CHECKING:
    from pygments.lexer import Lexer

MAX_HIGHLIGHTED_CHARS = 30_000
MAX_HIGHLIGHTED_LINE = 1_000
MAX_HIGHLIGHT_SECONDS = 0.25

CODE_BLOCK_END = "</code></pre></div>"

# Only widely used lexers: a regular expression that backtracks cannot be interrupted, and rare ones get less scrutiny.
_LEXER_NAMES = re.compile(
    r"Bash|Bash Session|Batchfile|C|C#|C\+\+|Clojure|CMake|CSS|Dart|Diff|Docker|Elixir|Erlang|Go|GraphQL|Groovy|Haskell"
    r"|HTML|INI|Java|JavaScript|JSON|JSX|Julia|Kotlin|Lua|Makefile|Matlab|MySQL|Nginx configuration file|Objective-C"
    r"|OCaml|Perl|PHP|PostgreSQL SQL dialect|PowerShell|Protocol Buffer|Python|Python console session|Ruby|Rust|S|Scala"
    r"|SCSS|SQL|Swift|Terraform|TeX|TOML|TSX|TypeScript|XML|YAML|Zig"
)
# Bare tags weigh a third of what spans with classes do. The first match wins.
_TAG_BY_TOKEN = {
    "Token.Comment.Preproc": "b",
    "Token.Comment": "i",
    "Token.Keyword.Constant": "var",
    "Token.Keyword": "b",
    "Token.Operator.Word": "b",
    "Token.Name.Tag": "b",
    "Token.Name.Function": "samp",
    "Token.Name.Class": "samp",
    "Token.Name.Decorator": "samp",
    "Token.Name.Attribute": "samp",
    "Token.Literal.String": "u",
    "Token.Literal.Number": "var",
    "Token.Generic.Inserted": "ins",
    "Token.Generic.Deleted": "del",
    "Token.Generic.Subheading": "i",
    "Token.Generic.Prompt": "i",
}
HIGHLIGHT_TAGS = frozenset(_TAG_BY_TOKEN.values())


def render_code(text: str, language: str) -> str:
    """One code block, highlighted if the language is known."""
    language = page_text(language)
    return code_block_start(escape(language)) + highlight(page_text(text), language) + CODE_BLOCK_END


def code_block_start(title_html: str) -> str:
    return (
        f'<div class="code-block"><div class="code-head"><span>{title_html}</span>'
        '<button type="button" class="icon-button" data-copy-code=""><i class="icon icon-copy"></i></button>'
        "</div><pre><code>"
    )


def highlight(code: str, language: str) -> str:
    """The code as HTML; plain if the language is unknown or colouring would take long."""
    if not language or len(code) > MAX_HIGHLIGHTED_CHARS or max(map(len, code.split("\n"))) > MAX_HIGHLIGHTED_LINE:
        return escape(code)
    alias = _aliases().get(language.lower())
    runs = _coloured_runs(code + "\n", _lexer(alias)) if alias else []
    # Also catches a lexer that drops or rewrites text.
    if "".join(text for _, text in runs) != code + "\n":
        return escape(code)
    runs[-1] = (runs[-1][0], runs[-1][1][:-1])
    return "".join(f"<{tag}>{escape(text)}</{tag}>" if tag else escape(text) for tag, text in runs if text)


def _coloured_runs(code: str, lexer: "Lexer") -> list[tuple[str, str]]:
    """(tag, text) for each stretch of one colour. Stops early when time is up."""
    deadline = time.thread_time() + MAX_HIGHLIGHT_SECONDS
    runs = []
    run_tag, run_text = "", ""
    for count, (_, token, text) in enumerate(lexer.get_tokens_unprocessed(code)):
        if count % 32 == 31 and time.thread_time() > deadline:
            break
        tag = _tag(token)
        if tag == run_tag:
            run_text += text
        elif text:
            runs.append((run_tag, run_text))
            run_tag, run_text = tag, text
    return [*runs, (run_tag, run_text)]


@cache
def _tag(token: object) -> str:
    return next((tag for prefix, tag in _TAG_BY_TOKEN.items() if str(token).startswith(prefix)), "")


@cache
def _aliases() -> dict[str, str]:
    from pygments.lexers import get_all_lexers

    known = {
        alias: aliases[0]
        for name, aliases, _, _ in get_all_lexers(plugins=False)
        if _LEXER_NAMES.fullmatch(name)
        for alias in aliases
    }
    return known | {"yml": "yaml", "jsonc": "json"}


@cache
def _lexer(alias: str) -> "Lexer":
    from pygments.lexers import get_lexer_by_name

    # startinline: PHP snippets seldom begin with "<?php".
    return get_lexer_by_name(alias, startinline=True)
