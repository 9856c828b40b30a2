import base64
import io
import re
import struct

import pytest
from django.core.files.storage import default_storage
from PIL import Image, ImageCms, PngImagePlugin

from playground.core import limits
from playground.files.models import Attachment
from playground.files.store import delete_attachments, store_generated
from playground.sharing.copies import shared_copy
from playground.sharing.links import create_link, revoke_link
from tests.support.files import PDF, image, iso_media, sideways_photo, wav

PLACE = b"+48.8583+002.2944"


@pytest.fixture
def share(talk, client):
    def fetch_shared(name, data):
        talk.tip = talk.ask("Look", files={name: data})
        talk.link = create_link(talk.conversation, talk.tip.pk, is_public=True)
        return client.get(f"{talk.link.get_absolute_url()}files/{talk.files[0].pk}")

    return fetch_shared


def box(kind, *content):
    return (sum(map(len, content)) + 8).to_bytes(4) + kind + b"".join(content)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_a_shared_photo_is_upright_and_has_no_position(share, format):
    photo = Image.open(io.BytesIO(share("photo", sideways_photo(format)).content))
    assert (photo.format, photo.size) == (format, (400, 800))
    assert photo.getpixel((200, 100))[0] > 200
    assert not {0x8825, 0x0112} & set(photo.getexif())


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "GIF"])
def test_words_in_a_picture_go_and_its_colour_profile_and_frames_stay(share, format):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    chunks = PngImagePlugin.PngInfo()
    chunks.add_text("Place", PLACE.decode())
    frames = {} if format == "JPEG" else {"save_all": True, "append_images": [Image.new("RGB", (60, 40))]}
    original = image(format, icc_profile=profile, xmp=PLACE, comment=PLACE, pnginfo=chunks, duration=70, **frames)
    copy = share("picture", original).content
    assert PLACE in original
    assert PLACE not in copy
    picture = Image.open(io.BytesIO(copy))
    assert picture.info.get("icc_profile") == (None if format == "GIF" else profile)
    assert getattr(picture, "n_frames", 1) == (2 if frames else 1)


def test_a_video_loses_its_position_and_its_track_of_positions_and_nothing_moves(share):
    head = box(b"ftyp", b"isom", bytes(4), b"mp41")
    tables = [
        box(b"stco", struct.pack(">III", 0, 1, len(head) + 8 + len(b"frames"))),
        box(b"stsc", struct.pack(">IIIII", 0, 1, 1, 1, 1)),
        box(b"stsz", struct.pack(">IIII", 0, 0, 1, len(PLACE))),
    ]
    tracks = [
        box(b"trak", box(b"mdia", box(b"hdlr", bytes(8), handler), box(b"minf", box(b"stbl", *tables))))
        for handler in (b"vide", b"meta")
    ]
    video = head + box(b"mdat", b"frames", PLACE, b"more") + box(b"moov", *tracks, box(b"udta", PLACE))
    copy = share("clip.mp4", video).content
    assert PLACE not in copy
    assert [copy.index(kept) for kept in (b"frames", b"more", tracks[0])] == [
        video.index(kept) for kept in (b"frames", b"more", tracks[0])
    ]


def test_a_recording_keeps_only_its_sound(share):
    copy = share("note.wav", wav() + b"iXML" + struct.pack("<I", len(PLACE)) + PLACE).content
    assert copy.startswith(wav())
    assert PLACE not in copy


@pytest.mark.parametrize(
    ("name", "data", "status", "warning"),
    [("a.heic", iso_media(b"heic", b"mif1"), 404, "Not shared"), ("a.pdf", PDF, 200, "Shared as they are")],
    ids=["heic", "pdf"],
)
def test_the_dialog_names_what_cannot_be_cleaned(share, talk, client, name, data, status, warning):
    assert share(name, data).status_code == status
    client.force_login(talk.owner)
    assert re.search(f"{warning}[^<]*{name}", client.get(talk.dialog(talk.tip)).text)


def test_a_webm_is_withheld_unless_a_model_made_it(talk):
    tip = talk.ask("A clip")
    clip = store_generated(talk.owner.pk, b"frames", "video/webm")
    assert shared_copy(clip) is None
    tip.turn.files.create(attachment=clip)
    assert shared_copy(clip).read() == b"frames"


def test_an_image_loads_while_shared_and_not_afterwards(share, talk, client, django_capture_on_commit_callbacks):
    shown = share("a.png", image(color="teal"))
    assert (shown.status_code, shown["Cache-Control"]) == (200, "private, no-store")
    page, file = talk.link.get_absolute_url(), talk.files[0]
    urls = [page, f"{page}download", f"{page}files/{file.pk}", f"{page}files/{file.pk}/thumbnail"]
    assert {client.get(url).status_code for url in urls} == {200}
    talk.ask("Another branch", files={"b.png": image()})
    assert client.get(f"{page}files/{talk.files[0].pk}").status_code == 404
    revoke_link(talk.link)
    assert {client.get(url).status_code for url in urls} == {404}

    with django_capture_on_commit_callbacks(execute=True):
        delete_attachments(Attachment.objects.filter(pk=file.pk))
    assert not [name for name in default_storage.listdir(file.digest[:2])[1] if file.digest in name]


def test_the_file_holds_clean_media_up_to_its_limit_and_names_the_rest(talk, client, monkeypatch):
    monkeypatch.setattr(limits, "EXPORT_MEDIA_BYTES", 30_000)
    tip = talk.ask("<script>", files={"photo.jpg": sideways_photo(), "a.pdf": PDF, "long.wav": wav(5)})
    saved = client.get(create_link(talk.conversation, tip.pk, is_public=True).get_absolute_url() + "download").text
    urls = re.findall(r'(?:src|href)="([^"]*)"', saved)
    photo, document = (base64.b64decode(url.partition(";base64,")[2]) for url in urls)
    assert not Image.open(io.BytesIO(photo)).getexif()
    assert document == PDF
    assert "MB of media: long.wav" in saved
    assert "<script" not in saved
