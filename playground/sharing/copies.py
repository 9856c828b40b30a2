"""The copy of a file that a link's audience gets."""

import logging
import mmap
import shutil
import tempfile
import threading
from copy import copy
from enum import StrEnum
from typing import IO

from django.core.files.storage import default_storage

from playground.files.images import DECODERS
from playground.files.media_types import Kind, essence_of
from playground.files.models import Attachment
from playground.files.storage import clean_copy_name, content_path, write_once
from playground.files.wav import is_bare
from playground.runs.models import TurnFile
from playground.sharing.metadata.pictures import write_clean_picture
from playground.sharing.metadata.recordings import blank_movie, blank_wav

logger = logging.getLogger(__name__)

MOVIES = ("video/mp4", "video/quicktime", "video/mov", "video/3gpp", "audio/mp4", "audio/m4a")
WAVS = ("audio/wav", "audio/x-wav")

# A whole audience asks for a new picture at once, and a decoded one can take hundreds of megabytes.
_copying = threading.Lock()


class Treatment(StrEnum):
    CLEANED = "cleaned"
    PLAIN = "plain"
    """It has no place for metadata, or a model made it."""
    UNCHANGED = "unchanged"
    """It may have metadata, which the owner is told."""
    WITHHELD = "withheld"
    """Cameras write a position into files of its kind, and it cannot be taken out."""


def treatment_of(attachment: Attachment) -> Treatment:
    essence = essence_of(attachment.mime_type)
    if attachment.uri or attachment.kind == Kind.TEXT:
        return Treatment.PLAIN
    if (essence in DECODERS and attachment.has_thumbnail) or essence in MOVIES + WAVS:
        return Treatment.CLEANED
    if attachment.kind == Kind.VIDEO and TurnFile.objects.filter(attachment=attachment, turn__role="model").exists():
        return Treatment.PLAIN
    if attachment.kind in (Kind.IMAGE, Kind.VIDEO):
        return Treatment.WITHHELD
    return Treatment.PLAIN if is_bare(attachment.mime_type, b"") else Treatment.UNCHANGED


def shared_copy(attachment: Attachment) -> Attachment | None:
    """An unsaved stand-in whose bytes are the audience's, or None if it gets none. It may take seconds, once."""
    treatment = treatment_of(attachment)
    if treatment == Treatment.WITHHELD or not attachment.digest:
        return None
    if treatment != Treatment.CLEANED:
        return attachment
    clean = copy(attachment)
    clean.digest = clean_copy_name(attachment.digest)
    path = content_path(clean.digest)
    if not default_storage.exists(path):
        with _copying:
            if not default_storage.exists(path):
                _store_clean_copy(attachment, path)
    clean.size = default_storage.size(path)
    return clean if clean.size else None


def _store_clean_copy(attachment: Attachment, path: str) -> None:
    """An empty copy records that the file could not be cleaned."""
    essence = essence_of(attachment.mime_type)
    with default_storage.open(content_path(attachment.digest)) as source, tempfile.TemporaryFile() as target:
        try:
            _clean(essence, source, target)
        except Exception as error:  # Pillow's decoders share no error class.
            if isinstance(error, MemoryError) or getattr(error, "errno", None):
                raise  # The machine's fault, not the file's, so it is worth another try.
            logger.warning("A file of type %s could not be cleaned, and is withheld from links", essence)
            target.truncate(0)
        write_once(path, target)


def _clean(essence: str, source: IO[bytes], target: IO[bytes]) -> None:
    if essence in DECODERS:
        write_clean_picture(source, target)
        return
    shutil.copyfileobj(source, target)
    target.flush()
    with mmap.mmap(target.fileno(), 0) as data:
        if essence in MOVIES:
            blank_movie(data)
        elif data[:4] == b"RIFF":
            blank_wav(data)
