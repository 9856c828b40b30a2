"""The URL and the data among curl's arguments. The values of all other options, where keys are, go no further."""

import re
from dataclasses import dataclass, field

from playground.transfer.readers.curl.words import Word

_DATA = {"-d", "--data", "--data-raw", "--data-binary", "--data-ascii", "--json"}
_CREDENTIALS = {"-b", "--cookie", "-u", "--user", "--oauth2-bearer", "-U", "--proxy-user"}
_WITH_VALUE = {
    *(*_DATA, *_CREDENTIALS, "--url", "--url-query", "--header", "--request", "--output", "--user-agent"),
    *("--referer", "--proxy", "--form", "--max-time", "--write-out", "--dump-header", "--upload-file"),
    *(f"-{letter}" for letter in "HXoAexFmwDTcEK"),
}
_SHORT = re.compile(r"-[sSLkNvifgG#]*+([A-Za-z])")
_LONG = re.compile(r"(--[a-z0-9-]++)=?")
_ADDRESS = re.compile(r"https?://|[^\s/]*+/|\$", re.IGNORECASE)
_NAMES_A_KEY = re.compile(r"key|auth|token|cookie|secret", re.IGNORECASE)


@dataclass
class Arguments:
    url: str = ""
    data: list[Word] = field(default_factory=list)
    has_key: bool = False


def read_arguments(words: list[Word]) -> Arguments:
    found = Arguments()
    addresses = []
    remaining = iter(words)
    for word in remaining:
        text = word.text
        match = _LONG.match(text) or _SHORT.match(text)
        if match is None:
            addresses += [text] if _ADDRESS.match(text) else []
            continue
        option = match[1] if text.startswith("--") else f"-{match[1]}"
        if option not in _WITH_VALUE:
            continue
        value = word.after(match.end()) if text[match.end() :] else next(remaining, Word(word.start))
        if option in _DATA:
            found.data.append(value)
        elif option == "--url":
            addresses.insert(0, value.text)
        elif option in ("-H", "--header", "--url-query"):
            found.has_key |= bool(_NAMES_A_KEY.search(value.text.partition(":")[0]))
        found.has_key |= option in _CREDENTIALS
    found.url = next((address for address in addresses if "://" in address), addresses[0] if addresses else "")
    found.has_key |= bool(_NAMES_A_KEY.search(found.url.partition("?")[2])) or "@" in found.url
    return found
