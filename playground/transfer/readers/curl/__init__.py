"""A curl command, or a script around one. It is parsed and never run, and no message quotes it."""

import re
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from playground.transfer.document import Note, UnreadableError
from playground.transfer.readers.curl import bash, cmd
from playground.transfer.readers.curl.arguments import Arguments, read_arguments
from playground.transfer.readers.curl.words import Statement, Word, unreadable_at
from playground.transfer.text import json_values, unwrapped

_CURL = re.compile(r"(?:.*[>$!/\\])?curl(?:\.exe)?", re.IGNORECASE)
_LINE_WITH_CURL = re.compile(r"(?:^|[\s>$!(/|])curl(?:\.exe)?\s", re.IGNORECASE)
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*+)=")
_ASKS_A_MODEL = re.compile(r"generateContent|/interactions$|/completions$|/responses$", re.IGNORECASE)
_KEY_NAME = re.compile(r"key|token|secret|password", re.IGNORECASE)
_PATH = re.compile(r"(?:\w++://[^/?#]*+)?([^?#]*+)")
_URL_CHARACTERS = 2000
_SPLICES_NAMED = 5


@dataclass(frozen=True)
class Command:
    url: str
    """The path alone, since the rest may hold a key."""
    body: Any
    notes: list[Note]


def recognises(text: str) -> bool:
    return not text.lstrip("\ufeff \t\r\n").startswith(("{", "[")) and bool(_LINE_WITH_CURL.search(unwrapped(text)))


def parse(text: str) -> Command:
    text = unwrapped(text)
    script = _rejoined(cmd.statements(text) if cmd.recognises(text) else bash.statements(text))
    variables = _variables(script)
    calls = [(at, arguments) for at, statement in enumerate(script) if (arguments := _curl_arguments(statement))]
    if not calls:
        raise UnreadableError(_("There is no curl command here, outside of comments and quotes."))
    at, arguments = max(calls, key=lambda call: _promise(call[1], variables))
    data = _data(text, script[: at + 1], arguments, variables)
    notes = list(_splice_notes(data))
    if arguments.has_key:
        notes.append(_("The command's key was dropped. Runs use the key of the connection that you choose."))
    if len(calls) > 1:
        notes.append(_("Of %(count)d curl commands, only the first request was imported.") % {"count": len(calls)})
    return Command(_path(arguments.url, variables), _body(text, data), list(map(Note, notes)))


def _rejoined(script: list[Statement]) -> list[Statement]:
    """A line that starts with an option has lost the backslash before it."""
    joined = script[:1]
    for statement in script[1:]:
        if statement.words[0].text.startswith("-"):
            joined[-1].words += statement.words
            joined[-1].heredoc = joined[-1].heredoc or statement.heredoc
        else:
            joined.append(statement)
    return joined


def _variables(script: list[Statement]) -> dict[str, Word]:
    words = (word for statement in script for word in statement.words[:3])
    assigned = ((match, word) for word in words if (match := _ASSIGNMENT.match(word.text)))
    return {match[1]: word.after(match.end()) for match, word in assigned if not _KEY_NAME.search(match[1])}


def _curl_arguments(statement: Statement) -> Arguments | None:
    """A prompt sign, `sudo` or a variable may come first."""
    names = [word.text[-200:] for word in statement.words[:4]]
    at = next((at for at, name in enumerate(names) if _CURL.fullmatch(name)), None)
    return None if at is None else read_arguments(statement.words[at + 1 :])


def _promise(arguments: Arguments, variables: dict[str, Word]) -> tuple[bool, bool]:
    """A script may upload a file before it asks the model."""
    return bool(_ASKS_A_MODEL.search(_path(arguments.url, variables))), bool(arguments.data)


def _path(url: str, variables: dict[str, Word]) -> str:
    def value(variable: re.Match[str]) -> str:
        word = variables.get(variable[1] or variable[2])
        return word.text[:_URL_CHARACTERS] if word else variable[0]

    # Twice, for a variable that holds the URL and names another for the model.
    for _round in range(2):
        url = bash.VARIABLE.sub(value, url[:_URL_CHARACTERS], count=_SPLICES_NAMED)
    match = _PATH.match(url)
    return match[1] if match else ""


def _data(text: str, script: list[Statement], arguments: Arguments, variables: dict[str, Word]) -> Word:
    """`script` ends with the curl command."""
    if not arguments.data:
        cause = _("This command sends no JSON body. Paste one that has -d, --data-raw or --json.")
        raise unreadable_at(text, script[-1].words[0].start, cause)
    if len(arguments.data) > 1:
        raise unreadable_at(text, arguments.data[1].start, _("This is a second body. Keep one of them."))
    data = arguments.data[0]
    if data.splices and (variable := bash.VARIABLE.fullmatch(data.text)):
        data = variables.get(variable[1] or variable[2], data)
    if not data.text.startswith("@"):
        return data
    name = data.text[1:]
    if name in ("-", "/dev/stdin"):
        written = script[-1].heredoc or (_printed(script[-2]) if len(script) > 1 else None)
    else:
        written = next((_printed(each) for each in reversed(script[:-1]) if each.output_file == name), None)
    if written is None:
        cause = _("The command reads its body from a file, which is not here. Put the file's JSON in place of the @.")
        raise unreadable_at(text, data.start, cause)
    return written


def _printed(statement: Statement) -> Word | None:
    prints = any(word.text in ("echo", "printf") for word in statement.words[:2])
    return statement.heredoc or (statement.words[-1] if prints else None)


def _body(text: str, data: Word) -> Any:
    source = data.text
    try:
        values = json_values(source)
    except UnreadableError as error:
        lines_before = source.split("\n")[: (error.line or 1) - 1]
        index = sum(len(line) + 1 for line in lines_before) + (error.column or 1) - 1
        position, cause = data.origin(index), error.cause
        if any(start == position for start, _text in data.splices):
            cause = _("The shell would fill this in, and nothing is run here. Put the value in its place.")
        elif source.startswith(("...", "…"), index):
            cause = _("These dots stand for something left out. Put it in, or remove them.")
        raise unreadable_at(text, position, cause) from None
    if len(values) != 1:
        raise unreadable_at(text, data.start, _("The body must be one JSON object."))
    return values[0]


def _splice_notes(data: Word) -> list[str]:
    names = list(dict.fromkeys(text for _start, text in data.splices))
    notes = []
    if variables := [name for name in names if name != bash.COMMAND_OUTPUT]:
        note = _("Shell variables in the body were not filled in: %(names)s.")
        notes.append(note % {"names": ", ".join(variables[:_SPLICES_NAMED])})
    if bash.COMMAND_OUTPUT in names:
        notes.append(_("The body takes the output of another command, which was not run. $(…) stands in its place."))
    return notes
