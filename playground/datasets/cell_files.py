"""The files in cells. Each cell has an attachment of its own, which goes when the cell lets go of it."""

import uuid
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.datasets.models import Cell, CellFile, Dataset
from playground.files.models import Attachment
from playground.files.store import copy_attachments, delete_attachments

_IDS_AT_ONCE = 500


def file_ids(cells: Iterable[Cell]) -> list[uuid.UUID]:
    return [uuid.UUID(cell["file"]) for cell in cells if isinstance(cell, dict)]


def with_own_copies(dataset: Dataset, cells: Sequence[Cell]) -> list[Cell]:
    """The caller has checked that its user may read the files."""
    originals = Attachment.objects.select_related("owner").in_bulk(file_ids(cells))
    return [cell if isinstance(cell, str) else _copy(dataset, originals.get(uuid.UUID(cell["file"]))) for cell in cells]


def hold(dataset: Dataset, attachment: Attachment) -> Cell:
    CellFile.objects.create(dataset=dataset, attachment=attachment)
    return {"file": str(attachment.pk)}


def release(ids: Sequence[uuid.UUID]) -> None:
    """A file that a turn has been sent with stays for that turn."""
    for at in range(0, len(ids), _IDS_AT_ONCE):
        some = ids[at : at + _IDS_AT_ONCE]
        CellFile.objects.filter(pk__in=some).delete()
        delete_attachments(Attachment.objects.filter(pk__in=some, uses=None))


def files_in_readable_datasets(user: User, ids: Collection[uuid.UUID], **kwargs: Any) -> list[uuid.UUID]:
    return list(CellFile.objects.filter(pk__in=ids, dataset__in=Dataset.readable(user)).values_list("pk", flat=True))


def _copy(dataset: Dataset, original: Attachment | None) -> Cell:
    id = uuid.uuid4()
    if original and (copies := copy_attachments(dataset.owner or original.owner, {id: original})):
        return hold(dataset, copies[id])
    raise ValidationError(_("A file of this row has just been deleted. Leave it out, and try again."))
