"""Making and deleting attachments."""

import copy
import hashlib
import io
import uuid
import zlib
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.core import limits
from playground.files.holds import are_files_held
from playground.files.images import DECODERS, Picture, read_picture
from playground.files.media_types import TEXT, Kind, essence_of, extension_for, extension_of, kind_of
from playground.files.models import Attachment, Content
from playground.files.names import clean_name
from playground.files.signatures import binary_type
from playground.files.storage import clean_copy_name, content_path, thumbnail_path, write_once
from playground.files.text import read_text


def store_upload(owner: User, name: str, file: IO[bytes]) -> Attachment:
    """Raises ValidationError, with a message for the user, if the file cannot be sent to a model."""
    attachment = Attachment(owner=owner, name=clean_name(name))
    content = file
    _check_size(content, limits.FILE_BYTES, _("A file can be at most %(limit)d MB. Shorten or compress it."))
    mime_type = binary_type(attachment.name, content)
    if mime_type is None:
        message = _("A text file can be at most %(limit)d MB, and this is in no other format that Gemini reads.")
        _check_size(content, limits.TEXT_FILE_BYTES, message)
        text = read_text(content.read())
        content, attachment.guessed_encoding = io.BytesIO(text.utf8), text.guessed_encoding
        mime_type = TEXT.get(extension_of(attachment.name), TEXT["txt"])
    elif kind_of(mime_type) == Kind.PDF:
        _check_size(
            content, limits.PDF_BYTES, _("Gemini reads PDFs of at most %(limit)d MB. Split or compress this one.")
        )
    elif kind_of(mime_type) == Kind.IMAGE:
        # Some decoders read a whole file into memory.
        _check_size(content, limits.IMAGE_BYTES, _("An image can be at most %(limit)d MB. Scale it down."))
    if not _size_of(content):
        raise ValidationError(_("This file is empty."), code="empty")
    picture = read_picture(content) if mime_type in DECODERS else None
    attachment.mime_type = mime_type
    return _store(attachment, content, picture)


def store_generated(owner_id: int, data: bytes, mime_type: str) -> Attachment:
    """Keeps what a model produced exactly as it came, because it goes back in the next request."""
    name = generated_name(data, mime_type)
    return store_unchanged(Attachment(owner_id=owner_id, name=name, mime_type=mime_type), io.BytesIO(data))


def generated_name(data: bytes, mime_type: str) -> str:
    kind = kind_of(mime_type)
    noun = kind if kind in (Kind.IMAGE, Kind.AUDIO, Kind.VIDEO) else "document"
    return f"{noun}-{zlib.crc32(data):08x}.{extension_for(mime_type)}"


def store_unchanged(attachment: Attachment, content: IO[bytes]) -> Attachment:
    """Save an attachment that has its owner, name and type, with these very bytes."""
    picture = None
    if essence_of(attachment.mime_type) in DECODERS and _size_of(content) <= limits.IMAGE_BYTES:
        with suppress(ValidationError):
            picture = read_picture(content)
    return _store(attachment, content, picture)


@transaction.atomic
def with_options(attachment: Attachment, options: dict[str, Any]) -> Attachment:
    """The attachment with other options: a copy if a turn holds it, as a turn shows what it was sent with."""
    if options == attachment.options:
        return attachment
    attachment.options = options
    if not Attachment.objects.filter(pk=attachment.pk, uses=None).update(options=options):
        if attachment.digest:
            _lock(attachment.digest)
        attachment.pk = uuid.uuid4()
        attachment.save(force_insert=True)
    return attachment


@transaction.atomic
def copy_attachments(owner: User, originals: Mapping[uuid.UUID, Attachment]) -> dict[uuid.UUID, Attachment]:
    """Give `owner` claims of their own on the same bytes, each under its key. Skips bytes that have just gone."""
    digests = {original.digest for original in originals.values()}
    held = {"", *Content.objects.select_for_update().filter(pk__in=digests).order_by("pk").values_list("pk", flat=True)}
    copies = {id: copy.copy(original) for id, original in originals.items() if original.digest in held}
    for id, attachment in copies.items():
        attachment.pk, attachment.owner = id, owner
    Attachment.objects.bulk_create(copies.values(), ignore_conflicts=True)
    return copies


def delete_attachments(attachments: QuerySet[Attachment]) -> None:
    """Also removes the bytes that no other attachment has, once the caller's transaction has committed."""
    with transaction.atomic():
        for digest in set(attachments.values_list("digest", flat=True)) - {""}:
            transaction.on_commit(partial(remove_if_unused, digest), robust=True)
        attachments.delete()


def _size_of(content: IO[bytes]) -> int:
    content.seek(0, io.SEEK_END)
    size = content.tell()
    content.seek(0)
    return size


def _check_size(content: IO[bytes], limit: int, message: str) -> None:
    if _size_of(content) > limit:
        raise ValidationError(message, code="too_large", params={"limit": limit // limits.MEGABYTE})


def _store(attachment: Attachment, content: IO[bytes], picture: Picture | None) -> Attachment:
    attachment.size = _size_of(content)
    digest = hashlib.sha256()
    while chunk := content.read(limits.MEGABYTE):
        digest.update(chunk)
    attachment.digest = digest.hexdigest()
    if picture:
        attachment.width, attachment.height = picture.width, picture.height

    # The slow write comes before the lock. Under it, only what a deletion has just taken is written again.
    _write(attachment.digest, content, picture)
    with transaction.atomic():
        _lock(attachment.digest)
        _write(attachment.digest, content, picture)
        attachment.save(force_insert=True)
    return attachment


def _write(digest: str, content: IO[bytes], picture: Picture | None) -> None:
    write_once(content_path(digest), content)
    if picture:
        write_once(thumbnail_path(digest), io.BytesIO(picture.thumbnail))


def _lock(digest: str) -> Content:
    return Content.objects.select_for_update().get_or_create(digest=digest)[0]


@transaction.atomic
def remove_if_unused(digest: str) -> None:
    content = _lock(digest)
    if not Attachment.objects.filter(digest=digest).exists() and not are_files_held():
        default_storage.delete(thumbnail_path(digest))
        default_storage.delete(content_path(clean_copy_name(digest)))
        default_storage.delete(content_path(digest))
        content.delete()
