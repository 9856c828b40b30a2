"""Uploaded files. Only a file's type, size and hash are kept, never its bytes."""

import hashlib
import re
import secrets
import time
from collections import OrderedDict
from dataclasses import dataclass, field, replace

from aiohttp import web

from playground.sandbox.errors import Refusal
from playground.sandbox.script.question import Attachment

LIFETIME_SECONDS = 48 * 3600
PROCESSING_SECONDS = 1.0
MAX_FILES = 10_000
FILE_URI = re.compile(r"(?:https?://[^/]+/v1(?:beta)?/)?files/([^/?#]+)")


@dataclass
class Upload:
    mime_type: str
    display_name: str
    declared_size: int | None
    received: int = 0
    digest: "hashlib._Hash" = field(default_factory=hashlib.sha256)


@dataclass(frozen=True)
class File:
    id: str
    mime_type: str
    display_name: str
    size: int
    sha256: str
    created: float

    @property
    def expires(self) -> float:
        return self.created + LIFETIME_SECONDS

    @property
    def active(self) -> bool:
        return not self.mime_type.startswith("video/") or time.time() >= self.created + PROCESSING_SECONDS


class FileStore:
    """The oldest files and unfinished uploads make room for new ones."""

    def __init__(self) -> None:
        self._uploads: OrderedDict[str, Upload] = OrderedDict()
        self._files: OrderedDict[str, File] = OrderedDict()

    def begin(self, upload: Upload) -> str:
        upload_id = secrets.token_urlsafe(24)
        self._uploads[upload_id] = upload
        if len(self._uploads) > MAX_FILES:
            self._uploads.popitem(last=False)
        return upload_id

    def upload(self, upload_id: str) -> Upload:
        if upload_id not in self._uploads:
            raise Refusal("The upload was not found, or has already ended.", 404)
        return self._uploads[upload_id]

    def end(self, upload_id: str) -> None:
        self._uploads.pop(upload_id, None)

    def add(self, upload: Upload) -> File:
        sha256 = upload.digest.hexdigest()
        file = File(secrets.token_hex(6), upload.mime_type, upload.display_name, upload.received, sha256, time.time())
        self._keep(file)
        return file

    def get(self, file_id: str) -> File:
        file = self._find(file_id)
        if file is None or file.expires <= time.time():
            raise Refusal(f"You do not have permission to access the File {file_id[:80]} or it may not exist.", 403)
        return file

    def newest_first(self) -> list[File]:
        return [file for file in reversed(self._all()) if file.expires > time.time()]

    def delete(self, file_id: str) -> None:
        self._forget(self.get(file_id).id)

    def resolve(self, attachment: Attachment) -> Attachment:
        """Fill in an uploaded file's type and size, or refuse it. Other attachments come back as they are."""
        match = FILE_URI.fullmatch(attachment.uri or "")
        if not match:
            return attachment
        file = self.get(match[1])
        if not file.active:
            problem = f"The File {file.id} is not in an ACTIVE state and usage is not allowed."
            raise Refusal(problem, status="FAILED_PRECONDITION")
        return replace(attachment, mime_type=attachment.mime_type or file.mime_type, size=file.size)

    def _keep(self, file: File) -> None:
        self._files[file.id] = file
        if len(self._files) > MAX_FILES:
            self._files.popitem(last=False)

    def _find(self, file_id: str) -> File | None:
        return self._files.get(file_id)

    def _all(self) -> list[File]:
        return list(self._files.values())

    def _forget(self, file_id: str) -> None:
        self._files.pop(file_id, None)


# Either protocol's views find the store at `request.app[FILES]`.
FILES = web.AppKey("files", FileStore)
