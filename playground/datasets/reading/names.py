from django.utils.translation import gettext as _

from playground.core import limits
from playground.datasets.reading.table import Findings

_ROOM_FOR_A_NUMBER = 4


def column_names(titles: list[str], found: Findings) -> list[str]:
    """Names on one line, none of them blank and no two alike."""
    tidy = [" ".join(title.split())[: limits.COLUMN_NAME_CHARACTERS - _ROOM_FOR_A_NUMBER].strip() for title in titles]
    written = {title.casefold() for title in tidy}
    names: dict[str, str] = {}
    for position, title in enumerate(tidy, 1):
        name = stem = title or _("Column %(number)s") % {"number": position}
        number = 1
        while name.casefold() in names or (name != title and name.casefold() in written):
            number += 1
            name = f"{stem} {number}"
        names[name.casefold()] = name
    if any(tidy) and (made := [name for name, title in zip(names.values(), tidy, strict=True) if name != title]):
        found.notes.append(_("Blank or repeated headers were given names: %(names)s.") % {"names": ", ".join(made)})
    return list(names.values())
