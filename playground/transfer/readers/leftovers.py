"""Telling the user of fields that have no place here. Only names are told: a value may be a key."""

from collections.abc import Container, Iterable

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from playground.gemini.json_types import JsonObject
from playground.transfer.document import Document

_NAMES_SHOWN = 20
_NAME_CHARACTERS = 60


def note_left_out(document: Document, names: Iterable[str]) -> None:
    if distinct := list(dict.fromkeys(names)):
        shown = [Truncator(name[: _NAME_CHARACTERS * 2]).chars(_NAME_CHARACTERS) for name in distinct[:_NAMES_SHOWN]]
        listed = ", ".join(shown + ["…"] * (len(distinct) > _NAMES_SHOWN))
        document.note(_("Left out, as the playground has no place for it: %(names)s.") % {"names": listed})


def unknown_names(holder: JsonObject, known: Container[str]) -> list[str]:
    return [name for name, value in holder.items() if name not in known and value is not None]


def numbers_in(document: Document, holder: JsonObject, settings: dict[str, str]) -> JsonObject:
    """By each setting's name. The form judges them later, and reads a number that is written as text."""
    stated = {name: holder[name] for name in settings if holder.get(name) is not None}
    for name in [name for name, value in stated.items() if type(value) not in (int, float, str)]:
        document.note(_("%(name)s was left out, as it is not a number.") % {"name": name})
        del stated[name]
    return {settings[name]: value for name, value in stated.items()}
