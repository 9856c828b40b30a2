"""Joins the scripts and stylesheets of the first page as they are collected, since each request delays it."""

import posixpath
import re
from collections.abc import Callable

JOINED_SCRIPT = "js/joined.js"

Read = Callable[[str], str]

_STYLESHEET_IMPORT = re.compile(r'^@import "(.+)";$', re.MULTILINE)
_IMPORT = re.compile(r'^import (?:(\{[^}]*\}) from )?"(.+)";$', re.MULTILINE)
_EXPORTED_DECLARATION = re.compile(r"^export (?=(?:async function|function|class|const) (\w+))", re.MULTILINE)
_EXPORTED_NAME = re.compile(r"^export \{ (\w+) \};$", re.MULTILINE)
_NEEDS_OWN_FILE = re.compile(r"^(?:import |export |await ).*|import\.meta", re.MULTILINE)
_LOADER = "const $loaded = {};\nexport const $load = (name) => ($loaded[name] ??= $modules[name]());\n"


def joined_stylesheet(name: str, read: Read) -> str:
    return _STYLESHEET_IMPORT.sub(lambda found: read(_beside(name, found[1])), read(name))


def joined_scripts(read: Read) -> dict[str, str]:
    """The new text of JOINED_SCRIPT, and of each module that it imports, directly or not.

    A module's code becomes a function in the joined script, and its own file only calls that. So it still runs once,
    when it is first imported, and modules that are loaded later share its state.
    """
    functions, files = [], {}
    waiting = _imports(JOINED_SCRIPT, read(JOINED_SCRIPT))
    while waiting:
        if (name := waiting.pop()) in files:
            continue
        source = read(name)
        waiting += _imports(name, source)
        exports = ", ".join(_EXPORTED_DECLARATION.findall(source) + _EXPORTED_NAME.findall(source))
        functions.append(f'"{name}": () => {{\n{_body(name, source)}\nreturn {{ {exports} }};\n}},\n')
        path = posixpath.relpath(JOINED_SCRIPT, posixpath.dirname(name))
        files[name] = f'import {{ $load }} from "./{path}";\nexport const {{ {exports} }} = $load("{name}");\n'
    return files | {JOINED_SCRIPT: f"const $modules = {{\n{''.join(functions)}}};\n{_LOADER}"}


def _body(name: str, source: str) -> str:
    def load(found: re.Match[str]) -> str:
        call = f'$load("{_beside(name, found[2])}");'
        return f"const {found[1].replace(' as ', ': ')} = {call}" if found[1] else call

    body = _IMPORT.sub(load, _EXPORTED_NAME.sub("", _EXPORTED_DECLARATION.sub("", source)))
    if found := _NEEDS_OWN_FILE.search(body):
        raise ValueError(f"{name} cannot be part of {JOINED_SCRIPT}, because of: {found[0]}")
    return body


def _imports(name: str, source: str) -> list[str]:
    return [_beside(name, path) for _names, path in _IMPORT.findall(source)]


def _beside(name: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), path))
