"""Splits a bash script into words. shlex knows neither `$'…'`, heredocs and substitutions, nor where a word stood."""

import codecs
import re

from django.utils.translation import gettext as _

from playground.transfer.readers.curl.words import Statement, Word, unreadable_at

# What a command holds may be a key, so none of it is kept.
COMMAND_OUTPUT = "$(…)"
VARIABLE = re.compile(r"\$(?:([A-Za-z_]\w*+)|\{([A-Za-z_]\w*+)[^{}\n]*+\})", re.ASCII)

_GAP = re.compile(r"(?:[^\S\n]|\\[^\S\n]*+(?:\n(?:> (?= *+-))?|\Z)|\\ ++(?=#)|#[^\n]*+|(?<![^\n]) *```[^\n]*+)*+")
_SEPARATOR = re.compile(r"""[\n;|&()]|\w++="?\$\(\s*+(?=curl\s)""")
_HEREDOC = re.compile(r"""<<-?[ \t]*+(['"\\]?)([\w-]++)['"]?""")
_CAT = re.compile(r"""\$\(cat *+(?=<<-? *+['"]?\w)""")
_END_OF_CAT = re.compile(r"\s*+\)")
_REDIRECT = re.compile(r"(<<<|\d?>>?&?|<)[ \t]*+")
# An ampersand inside a word is an unquoted URL's, whatever bash would make of it.
_BARE = re.compile(r"""(?:[^\s'"\\$`;|&()<>]|&(?=\w))++""")
_SINGLE_QUOTED = re.compile(r"'([^']*+)'")
_ANSI_QUOTED = re.compile(r"\$'((?:[^'\\]++|\\.)*+)'", re.DOTALL)
_ANSI_PIECE = re.compile(
    r"(?P<bytes>(?:\\x[0-9a-fA-F]{2}|\\[0-3]?[0-7]{1,2})++)|(?P<units>(?:\\u[0-9a-fA-F]{4})++)"
    r"""|(?P<escape>\\[abfnrtv\\'"]|\\U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4})|.[^\\]*+""",
    re.DOTALL,
)
_EXPANDED_RUN = re.compile(r'[^"\\$`\n]++|.', re.DOTALL)
_BACKTICKS = re.compile(r"`[^`\n]++`")
_PARENTHESIS = re.compile(r"""[()]|'[^']*+'|"[^"]*+"|\\.""")


def statements(text: str) -> list[Statement]:
    return _Scanner(text).statements()


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self.is_in_heredoc = False

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.at):
            self.at = match.end()
        return match

    def statements(self) -> list[Statement]:
        found = [Statement()]
        awaited: list[tuple[Statement, re.Match[str]]] = []
        while self.take(_GAP) and self.at < len(self.text):
            current = found[-1]
            if separator := self.take(_SEPARATOR):
                while awaited and separator[0] == "\n":
                    statement, opening = awaited.pop(0)
                    statement.heredoc = self.heredoc(opening)
                found += [Statement()] if current.words else []
            elif heredoc := self.take(_HEREDOC):
                awaited.append((current, heredoc))
            elif current.words and (redirect := self.take(_REDIRECT)):
                target = self.word()
                if redirect[1] == "<<<":
                    current.heredoc = target
                elif redirect[1] == ">":
                    current.output_file = target.text
            elif not self.take(_REDIRECT):
                current.words.append(self.word())
        return [statement for statement in found if statement.words]

    def word(self) -> Word:
        word = Word(self.at)
        while self.at < len(self.text):
            start = self.at
            if bare := self.take(_BARE):
                word.add(start, bare[0])
            elif quoted := self.take(_SINGLE_QUOTED):
                word.add(start + 1, quoted[1])
            elif quoted := self.take(_ANSI_QUOTED):
                for piece in _ANSI_PIECE.finditer(self.text, *quoted.span(1)):
                    word.add(piece.start(), _unescaped(piece))
            elif self.text.startswith(("'", "$'"), start):
                raise self.unclosed(start)
            elif self.text[start] == '"':
                self.at += 1
                self.expand(word, len(self.text), closing='"')
                if self.at == len(self.text):
                    raise self.unclosed(start)
                self.at += 1
            elif self.text[start] == "\\" and self.text[start + 1 : start + 2].strip():
                word.add(start + 1, self.text[start + 1])
                self.at += 2
            elif self.text[start] in "$`" or (self.text[start] == "\\" and not word.pieces):
                if not self.substitution(word):
                    word.add(start, self.text[start])
                    self.at += 1
            else:
                break
        return word

    def expand(self, word: Word, end: int, closing: str = "") -> None:
        """Text in which variables and some backslashes count: in double quotes, or in a heredoc."""
        escapes = tuple(f"\\{character}" for character in f"$`\\\n{closing}")
        while self.at < end and self.text[self.at] != closing:
            if self.text.startswith(escapes, self.at):
                word.add(self.at + 1, self.text[self.at + 1].strip("\n"))
                self.at += 2
            elif not self.substitution(word) and (run := self.take(_EXPANDED_RUN)):
                word.add(run.start(), run[0])

    def substitution(self, word: Word) -> bool:
        start = self.at
        if variable := self.take(VARIABLE):
            word.splice(start, f"${variable[1]}" if variable[1] else f"${{{variable[2]}}}")
        elif self.take(_BACKTICKS):
            word.splice(start, COMMAND_OUTPUT)
        elif not self.is_in_heredoc and self.take(_CAT) and (opening := self.take(_HEREDOC)):
            inner = self.heredoc(opening)
            word.pieces += inner.pieces
            word.splices += inner.splices
            self.take(_END_OF_CAT)
        elif self.text.startswith("$(", start):
            self.skip_parentheses()
            word.splice(start, COMMAND_OUTPUT)
        return self.at > start

    def skip_parentheses(self) -> None:
        depth = 0
        for token in _PARENTHESIS.finditer(self.text, self.at):
            depth += {"(": 1, ")": -1}.get(token[0], 0)
            if not depth:
                self.at = token.end()
                return
        raise unreadable_at(self.text, self.at, _("This $( has no closing bracket."))

    def heredoc(self, opening: re.Match[str]) -> Word:
        closing = re.compile(rf"^[ \t]*+{opening[2]}[ \t]*+$", re.MULTILINE).search(self.text, self.at)
        if closing is None:
            cause = _("The text that starts with << here has no closing line. Copy the command to its end.")
            raise unreadable_at(self.text, opening.start(), cause)
        word = Word(self.at)
        if opening[1]:
            word.add(self.at, self.text[self.at : closing.start()])
        else:
            self.is_in_heredoc = True
            self.expand(word, closing.start())
            self.is_in_heredoc = False
        self.at = closing.end()
        return word

    def unclosed(self, position: int) -> Exception:
        cause = _(
            "This quote is never closed. The command may be cut short, or an apostrophe inside single quotes may "
            "need to be written '\\''."
        )
        return unreadable_at(self.text, position, cause)


def _unescaped(piece: re.Match[str]) -> str:
    if piece.lastgroup is None:
        return piece[0]
    text = codecs.decode(piece[0], "unicode_escape")
    if piece["units"]:
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if piece["bytes"]:
        # Bash means bytes by these, but Firefox and Safari write the characters below 256 so.
        try:
            return text.encode("latin-1").decode()
        except UnicodeDecodeError:
            return text
    return text
