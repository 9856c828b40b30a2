import re
import unicodedata

from playground.core import limits

LONGEST_EXTENSION = 12
# Marks that reverse the direction of text, with which "gpj.exe" can be shown as "exe.jpg".
DIRECTION_MARKS = re.compile("[\u202a-\u202e\u2066-\u2069]")
UNPRINTABLE = ("Cc", "Cs", "Zl", "Zp")


def clean_name(name: str) -> str:
    """A name that any database, page or header can hold: no folders, no control characters, and not too long."""
    name = DIRECTION_MARKS.sub("", re.split(r"[/\\]", name)[-1])
    name = "".join(character for character in name if unicodedata.category(character) not in UNPRINTABLE)
    name = unicodedata.normalize("NFC", name).strip()
    if len(name) > limits.FILE_NAME_CHARACTERS:
        name = f"{name[: limits.FILE_NAME_CHARACTERS - LONGEST_EXTENSION - 1]}…{name[-LONGEST_EXTENSION:]}"
    return name if name.strip(".") else "file"
