import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

MASK = "[key hidden]"
# A key shorter than this, such as "test", may well be a word of the answer.
UNMISTAKABLE_KEY_LENGTH = 16
_SCHEME = re.compile(r"^(?:bearer|basic|token) +", re.IGNORECASE)
# The value of an Accept or Content-Type header is no secret, and answers are full of such words.
_MEDIA_TYPES = re.compile(r"(?:(?:application/json|text/event-stream)[, ]*)+")
# Gateways quote a refused key by its ends, as in "sk-...wxyz".
_SHORTENED = re.compile(r"(?<![\w*.-])([\w-]*)(?:\.{3}|\*{2,}+|…)([\w-]*)")


@dataclass(frozen=True)
class Endpoint:
    """Where requests go, and the key that they carry."""

    base_url: str
    key: str = field(repr=False)
    version: str = "v1beta"
    bearer: bool = False
    other_secrets: tuple[str, ...] = field(default=(), repr=False)
    """Secrets in the request's body, which are hidden wherever the key is."""

    def url(self, path: str) -> str:
        return f"{self.base_url}/{self.version}/{path}"

    def headers(self) -> dict[str, str]:
        if not self.key:
            return {}
        return {"Authorization": f"Bearer {self.key}"} if self.bearer else {"x-goog-api-key": self.key}

    def scrub_error(self, value: Any) -> Any:
        """Hide the key wherever an error repeats it."""
        if isinstance(value, str):
            for pattern in self._patterns.values():
                value = pattern.sub(MASK, value)
            return _SHORTENED.sub(self._hide_if_ours, value)
        if isinstance(value, list):
            return [self.scrub_error(item) for item in value]
        if isinstance(value, dict):
            return {self.scrub_error(name): self.scrub_error(item) for name, item in value.items()}
        return value

    def scrub_output(self, text: str) -> str:
        """Hide the key in a successful response, without ever mistaking the model's words for it."""
        for secret, pattern in self._patterns.items():
            if len(secret) >= UNMISTAKABLE_KEY_LENGTH:
                text = pattern.sub(MASK, text)
        return text

    def _hide_if_ours(self, match: re.Match[str]) -> str:
        start, end = match.groups()
        is_ours = len(start + end) >= 3 and self.key.startswith(start) and self.key.endswith(end)
        return MASK if is_ours else match[0]

    @cached_property
    def _patterns(self) -> dict[str, re.Pattern[str]]:
        """The longest first, since one secret may contain another."""
        values = [value.strip() for value in self.other_secrets if not _MEDIA_TYPES.fullmatch(value)]
        secrets = {self.key, *values, *(_SCHEME.sub("", value) for value in values)} - {""}
        return {secret: _pattern(secret) for secret in sorted(secrets, key=len, reverse=True)}


def _pattern(secret: str) -> re.Pattern[str]:
    pattern = "".join(map(_spellings, secret))
    if len(secret) < UNMISTAKABLE_KEY_LENGTH:
        pattern = f"(?<![A-Za-z0-9]){pattern}(?![A-Za-z0-9])"
    return re.compile(pattern)


def _spellings(character: str) -> str:
    """Punctuation may come back escaped for JSON, once more by a relay, or for a URL."""
    if character.isalnum():
        return character
    code = ord(character)
    return rf"(?:\\{{0,3}}{re.escape(character)}|(?i:\\{{1,2}}u{code:04x}|%{code:02x}))"
