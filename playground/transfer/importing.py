"""One import, from what was sent to its report. It stores everything or nothing."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import TypeAlias

from django.core.files.uploadedfile import SimpleUploadedFile, UploadedFile
from django.db import transaction
from django.urls import reverse

from playground.accounts.models import User
from playground.connections.access import usable_connections
from playground.conversations.models import FirstDraft
from playground.files.names import clean_name
from playground.rendering import displayable
from playground.transfer.archive import reading as archive
from playground.transfer.archive.saving import Restoration
from playground.transfer.attachments import ImportedFiles
from playground.transfer.detection import UnknownFormatError
from playground.transfer.document import Note, UnreadableError
from playground.transfer.plans import Plan, Planner
from playground.transfer.readers.studio.families import with_branches_joined
from playground.transfer.sources import SourceError, Sources
from playground.transfer.storing import store_plans
from playground.transfer.text import unwrapped
from playground.transfer.zip_directory import check_entry_count
from playground.workbench.drafts import first_draft

Upload: TypeAlias = "UploadedFile[bytes]"
# What someone would miss if an import took the place of their new conversation's form.
_WRITTEN_BY_HAND = (
    "prompt",
    "attachments",
    "system_instruction",
    "variables",
    "schema",
    "functions",
    "mock_results",
    "extra",
    "lane",
)


@dataclass(frozen=True)
class Made:
    title: str
    url: str
    notes: list[str] = field(default_factory=list)
    is_draft: bool = False


@dataclass
class Report:
    made: list[Made] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)


def import_all(user: User, paste: str, uploads: Sequence[Upload]) -> Report:
    """Raises SourceError."""
    sources, archives = _read(paste, uploads)
    documents = with_branches_joined(sources.documents)
    may_be_a_draft = len(documents) == 1 and _first_draft_is_free(user)
    connection = first_draft(user, list(usable_connections(user)))["connection"]
    report, files = Report(skipped=sources.skipped), ImportedFiles(user)
    try:
        planner = Planner(user, files)
        plans = [planner.plan(document, may_be_a_draft) for document in documents]
        for plan in plans:
            plan.draft["connection"] = connection
        with Restoration(user) as restoration:
            for name, upload in archives:
                _stage(name, upload, restoration)
            # An export alone undoes its own writes, and so need not hold the lock while it reads its files.
        with nullcontext() if len(archives) == 1 and not plans else transaction.atomic():
            restoration.publish()
            report.made += [Made(each.title, each.get_absolute_url()) for each in restoration.conversations]
            report.notes += restoration.notes
            report.made += _store(user, plans)
    except BaseException:
        files.discard()
        raise
    return report


def _read(paste: str, uploads: Sequence[Upload]) -> tuple[Sources, list[tuple[str, Upload]]]:
    sources = Sources()
    archives: list[tuple[str, Upload]] = []
    if paste.strip():
        pasted = SimpleUploadedFile("paste", unwrapped(paste).encode())
        if _is_export("", pasted):
            archives.append(("", pasted))
        else:
            sources.add_paste(paste)
    for upload in uploads:
        name = clean_name(upload.name or "")
        if _is_export(name, upload):
            archives.append((name, upload))
        else:
            sources.add_file(name, upload, upload.size or 0)
    if not (sources.documents or archives):
        raise SourceError(clean_name(uploads[0].name or ""), UnknownFormatError())
    return sources, archives


def _is_export(name: str, upload: Upload) -> bool:
    try:
        check_entry_count(upload)
    except UnreadableError as error:
        raise SourceError(name, error) from None
    return archive.recognises(upload)


def _first_draft_is_free(user: User) -> bool:
    saved = FirstDraft.objects.filter(owner=user).first()
    return not (saved and any(map(saved.draft.get, _WRITTEN_BY_HAND)))


def _stage(name: str, upload: Upload, restoration: Restoration) -> None:
    try:
        archive.stage(upload, restoration)
    except UnreadableError as error:
        raise SourceError(name, error) from None


def _store(user: User, plans: list[Plan]) -> list[Made]:
    if plans and not plans[0].turns:
        FirstDraft.objects.update_or_create(owner=user, defaults={"draft": plans[0].draft})
        return [Made(plans[0].title, reverse("workbench:new"), _texts(plans[0].notes), is_draft=True)]
    stored = zip(plans, store_plans(user, plans), strict=True)
    return [Made(plan.title, conversation.get_absolute_url(), _texts(plan.notes)) for plan, conversation in stored]


def _texts(notes: Iterable[Note]) -> list[str]:
    return [displayable(note.text) for note in dict.fromkeys(notes)]
