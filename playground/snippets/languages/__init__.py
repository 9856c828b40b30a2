"""Writers of scripts. They are pure functions of a `Call`, and import no Django."""

from collections.abc import Callable
from dataclasses import dataclass

from playground.snippets.languages import curl, javascript, python_httpx, python_sdk
from playground.snippets.languages.call import Call


@dataclass(frozen=True)
class Language:
    label: str
    lexer: str
    file_name: str
    write: Callable[[Call], str]
    runner: str
    installation: str = ""
    is_sdk: bool = False


LANGUAGES = {
    "curl": Language("curl", "bash", "request.sh", curl.write, "bash"),
    "python": Language(
        "Python (google-genai)",
        "python",
        "request.py",
        python_sdk.write,
        "python",
        "pip install google-genai",
        is_sdk=True,
    ),
    "httpx": Language("Python (httpx)", "python", "request.py", python_httpx.write, "python", "pip install httpx"),
    "javascript": Language(
        "JavaScript (@google/genai)",
        "javascript",
        "request.mjs",
        javascript.write,
        "node",
        "npm install @google/genai",
        is_sdk=True,
    ),
}
