"""Reading a stranger's JSON, one checked field at a time. A refusal names the field, and never quotes it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any, TypeVar

from django.utils.translation import gettext as _

from playground.gemini.json_types import JsonObject
from playground.gemini.seam import UnsendableError
from playground.rendering import displayable
from playground.transfer.document import UnreadableError

LARGEST_COUNT = 2**31 - 1
_YEARS = range(1970, 3000)
_Value = TypeVar("_Value")


class Fields:
    """An object. A field that is null counts as absent, and one that is unknown is passed over."""

    def __init__(self, value: object, path: str = "") -> None:
        self.path = path
        if not isinstance(value, dict):
            raise self.refusal("", _("must be an object"))
        self.values: JsonObject = value

    def refusal(self, name: str, fault: str) -> UnreadableError:
        return UnreadableError(_("%(field)s %(fault)s.") % {"field": self._path_of(name) or "JSON", "fault": fault})

    def has(self, name: str) -> bool:
        return self.values.get(name) is not None

    def get(self, name: str, kind: type[_Value], default: _Value | None = None) -> _Value:
        """Without a default, the field is required."""
        if not self.has(name):
            if default is None:
                raise self.refusal(name, _("is missing"))
            return default
        value = self.values[name]
        if kind is int and isinstance(value, float) and value.is_integer():
            value = int(value)
        if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
            kinds = {str: _("text"), int: _("a whole number"), bool: _("true or false"), list: _("a list")}
            raise self.refusal(name, _("must be %s") % kinds.get(kind, _("an object")))
        return value

    def line(self, name: str, longest: int, default: str | None = None) -> str:
        """Text for a database's own text column."""
        if len(text := displayable(self.get(name, str, default))) > longest:
            raise self.refusal(name, _("can have at most %d characters") % longest)
        return text

    def choice(self, name: str, choices: Collection[str], default: str | None = None) -> str:
        if (text := self.get(name, str, default)) not in choices:
            raise self.refusal(name, _("must be one of: %s") % ", ".join(filter(None, choices)))
        return text

    def count(self, name: str, default: int | None = None, largest: int = LARGEST_COUNT) -> int:
        if not 0 <= (number := self.get(name, int, default)) <= largest:
            raise self.refusal(name, _("must be between 0 and %d") % largest)
        return number

    def time(self, name: str) -> datetime:
        try:
            moment = datetime.fromisoformat(self.get(name, str))
        except ValueError:
            moment = None
        if moment is None or moment.tzinfo is None or moment.year not in _YEARS:
            raise self.refusal(name, _("must be a time such as 2026-01-31T09:30:00+00:00"))
        return moment.astimezone(UTC)

    def texts(self, name: str) -> list[str]:
        items: list[Any] = self.get(name, list, [])
        if not all(isinstance(item, str) for item in items):
            raise self.refusal(name, _("must be a list of texts"))
        return items

    def inner(self, name: str) -> "Fields":
        return Fields(self.get(name, dict, {}), self._path_of(name))

    def each(self, name: str) -> list["Fields"]:
        return [Fields(item, f"{self._path_of(name)}[{at}]") for at, item in enumerate(self.get(name, list, []))]

    @contextmanager
    def trying(self, name: str) -> Iterator[None]:
        """Around a trial of code that pages and requests will later run on the field, which trusts what is stored."""
        try:
            yield
        except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError, UnsendableError):
            raise self.refusal(name, _("is not in the form that an export gives it")) from None

    def _path_of(self, name: str) -> str:
        return ".".join(filter(None, [self.path, name]))
