import os

import pytest
from django.db import transaction

from playground.files import store
from playground.files.models import Attachment, Content
from playground.files.store import delete_attachments, store_generated
from tests.support import files


@pytest.fixture
def delete(django_capture_on_commit_callbacks):
    def delete_and_commit(attachment):
        with django_capture_on_commit_callbacks(execute=True):
            delete_attachments(Attachment.objects.filter(pk=attachment.pk))

    return delete_and_commit


def test_bytes_are_stored_once_and_go_with_their_last_attachment(attach, delete, outsider, stored_files):
    mine, theirs = attach("a.png", files.image()), attach("b.png", files.image(), outsider)
    assert len(stored_files()) == 2  # The image and its thumbnail.
    delete(mine)
    assert theirs.read() == files.image()
    delete(theirs)
    assert (stored_files(), Content.objects.count(), Attachment.objects.count()) == ([], 0, 0)


def test_a_deletion_that_is_rolled_back_keeps_the_bytes(attach, django_capture_on_commit_callbacks):
    attach("a.txt", b"kept")
    with django_capture_on_commit_callbacks(execute=True), transaction.atomic():
        delete_attachments(Attachment.objects.all())
        transaction.set_rollback(True)
    assert Attachment.objects.get().read() == b"kept"


def test_an_upload_survives_the_deletion_of_the_same_bytes_while_it_waits_for_the_lock(attach, delete, monkeypatch):
    earlier, lock = attach("a.txt", b"same"), store._lock

    def lock_after_a_deletion(digest):
        monkeypatch.setattr(store, "_lock", lock)
        delete(earlier)
        return lock(digest)

    monkeypatch.setattr(store, "_lock", lock_after_a_deletion)
    assert attach("b.txt", b"same").read() == b"same"
    assert Attachment.objects.get().name == "b.txt"


def test_a_failed_write_leaves_nothing_behind(attach, monkeypatch, stored_files):
    def full_disk(descriptor):
        raise OSError("No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        attach("a.txt", b"text")
    assert (stored_files(), Attachment.objects.count()) == ([], 0)


@pytest.mark.parametrize(
    ("data", "mime_type"),
    [
        (b"", ""),
        (b"not a picture", "image/png"),
        (b"\xff\xfeh\0\r\0\n\0", "text/plain"),
        (b"\1\2", "audio/L16;codec=pcm;rate=24000"),
        (b"x", "a/\0\ud800\r\n" + "b" * 500),
    ],
    ids=["empty", "damaged", "text", "samples", "odd type"],
)
def test_generated_media_is_kept_exactly_and_can_be_fetched(owner, signed_in, data, mime_type):
    attachment = Attachment.objects.get(pk=store_generated(owner.pk, data, mime_type).pk)
    assert (attachment.read(), attachment.mime_type) == (data, mime_type)
    assert signed_in.get(attachment.get_absolute_url()).content.endswith(data)


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("../../etc/passwd", "passwd"),
        ("C:\\Users\\me\\notes.txt", "notes.txt"),
        ("a\0b\r\n\ud800.txt", "ab.txt"),
        ("photo\u202egpj.txt", "photogpj.txt"),
        ("cafe\u0301 报告.txt", "café 报告.txt"),
        ("..", "file"),
        ("x" * 300 + ".txt", "x" * 187 + "…xxxxxxxx.txt"),
    ],
    ids=ascii,
)
def test_a_name_is_made_safe_to_keep(attach, signed_in, given, kept):
    attachment = attach(given, b"text")
    assert Attachment.objects.get().name == kept
    assert signed_in.get(attachment.get_absolute_url())["Content-Disposition"].isascii()
