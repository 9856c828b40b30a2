import uuid

import pytest
from django import forms
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import QueryDict
from django.urls import reverse

from playground.core import limits
from playground.core.body_limit import UPLOAD_PATH
from playground.files.forms import AttachmentsField, attachments_in_order
from playground.files.models import Attachment
from tests.support import files


def test_the_upload_limit_applies_to_the_upload_view():
    assert reverse("files:upload") == UPLOAD_PATH


def test_an_upload_answers_with_a_chip_in_which_the_name_stays_text(signed_in, owner):
    file = SimpleUploadedFile("upload", files.iso_media(b"heic", b"mif1"), content_type="")
    page = signed_in.post(UPLOAD_PATH, {"file": file, "name": '"><img src=x>.heic'}).text
    attachment = owner.attachments.get()
    assert attachment.mime_type == "image/heic"
    assert f'value="{attachment.pk}"' in page
    assert "&quot;&gt;&lt;img src=x&gt;.heic" in page
    assert "<img" not in page


def test_a_guessed_encoding_is_named_on_the_chip(signed_in):
    file = SimpleUploadedFile("a.csv", "姓名,城市\n张三,北京\n".encode("gbk"))
    assert "read as GB18030" in signed_in.post(UPLOAD_PATH, {"file": file}).text


def test_a_refused_upload_answers_with_the_cause(signed_in):
    response = signed_in.post(UPLOAD_PATH, {"file": SimpleUploadedFile("a.txt", b"")})
    assert (response.status_code, response.text) == (422, "This file is empty.")
    assert signed_in.post(UPLOAD_PATH).status_code == 422


@pytest.mark.parametrize(
    ("typed", "chosen", "uri", "mime_type", "name"),
    [
        (
            " https://www.youtube.com/watch?v=abc&t=5 ",
            "",
            "https://www.youtube.com/watch?v=abc&t=5",
            "video/mp4",
            "YouTube abc",
        ),
        ("youtu.be/abc", "", "https://youtu.be/abc", "video/mp4", "YouTube abc"),
        (
            "https://example.com/a b.PDF?s=1.png",
            "",
            "https://example.com/a%20b.PDF?s=1.png",
            "application/pdf",
            "a b.PDF",
        ),
        ("gs://my_bucket/talk.mp3", "", "gs://my_bucket/talk.mp3", "audio/mpeg", "talk.mp3"),
        ("https://example.com/v1beta/files/x", "image/png", "https://example.com/v1beta/files/x", "image/png", "x"),
    ],
)
def test_a_url_is_kept_with_its_type_and_no_bytes(signed_in, stored_files, typed, chosen, uri, mime_type, name):
    signed_in.post("/files/url/", {"uri": typed, "mime_type": chosen})
    attachment = Attachment.objects.get()
    assert (attachment.uri, attachment.mime_type, attachment.name) == (uri, mime_type, name)
    assert stored_files() == []
    assert signed_in.get(attachment.get_absolute_url()).status_code == 404


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("javascript:alert(1)//a.png", "starts with https"),
        ("http://example.com/a.png", "starts with https"),
        ("https://[/a.png", "starts with https"),
        ("https://example.com/a\n.png", "starts with https"),
        ("https://me:secret@example.com/a.png", "password"),
        ("https://notyoutube.com/watch", "Choose its type"),
    ],
)
def test_a_bad_url_gets_its_cause_and_stays_in_the_field(signed_in, typed, cause):
    response = signed_in.post("/files/url/", {"uri": typed})
    assert response.status_code == 422
    assert cause in response.text
    assert typed in response.text
    assert not Attachment.objects.exists()


class PromptForm(forms.Form):
    attachments = AttachmentsField()


def prompt_form(owner, ids):
    form = PromptForm(QueryDict("&".join(f"attachments={id}" for id in ids)))
    form.fields["attachments"].owner = owner
    return form


def test_the_field_keeps_the_order_in_one_query(attach, owner, django_assert_num_queries):
    attachments = [attach(f"{number}.txt", b"text") for number in range(8)][::-1]
    form = prompt_form(owner, [attachment.pk for attachment in attachments])
    with django_assert_num_queries(1):
        assert form.is_valid()
    assert form.cleaned_data["attachments"] == attachments


def test_the_field_may_be_empty(owner):
    form = prompt_form(owner, [])
    assert form.is_valid()
    assert form.cleaned_data["attachments"] == []


def test_the_field_refuses_unknown_ids_and_too_many(attach, owner, outsider):
    for id in (attach("a.txt", b"text", outsider).pk, uuid.uuid4(), "nonsense"):
        assert prompt_form(owner, [id]).has_error("attachments", "unknown")
    too_many = [uuid.uuid4() for _ in range(limits.ATTACHMENTS_PER_PROMPT + 1)]
    assert prompt_form(owner, too_many).has_error("attachments", "too_many")


def test_a_draft_skips_what_is_not_the_users(attach, owner, outsider, signed_in):
    mine, theirs = attach("mine.txt", b"a"), attach("theirs.txt", b"b", outsider)
    assert attachments_in_order(owner, [theirs.pk, None, "\0", 7, str(mine.pk), mine.pk]) == [mine]
    page = signed_in.post("/files/chips/", {"attachments": [theirs.pk, mine.pk]}).text
    assert "mine.txt" in page
    assert "theirs.txt" not in page
