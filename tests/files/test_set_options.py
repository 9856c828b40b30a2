import pytest
from django.http import QueryDict

from playground.files.models import Attachment
from playground.files.options_form import OptionsForm, describe
from playground.runs.models import Thread, Turn, TurnFile
from tests.support import files

VIDEO = Attachment(mime_type="video/mp4")


def form(**values):
    data = QueryDict(mutable=True)
    data.update(values)
    filled = OptionsForm(VIDEO, data)
    filled.is_valid()
    return filled


@pytest.mark.parametrize(
    ("typed", "seconds"),
    [
        *[(text, 90) for text in ("90", " 90s ", "1:30", "01:30", "0:01:30", "1m30s", "1M 30S", "1m30", "1.5 min")],
        ("\uff11\uff1a\uff13\uff10", 90),
        ("0,5", 0.5),
        (".25", 0.25),
        ("0", 0),
        ("1:02:03,5", 3723.5),
        ("75:00", 4500),
        ("1h2m", 3720),
        ("1h30s", 3630),
    ],
)
def test_a_time_is_read_as_people_type_it_and_shown_so_that_it_reads_back(typed, seconds):
    assert form(start_seconds=typed).options == {"start_seconds": seconds}
    shown = OptionsForm(Attachment(mime_type="video/mp4", options={"start_seconds": seconds}))["start_seconds"].value()
    assert form(start_seconds=shown).options == {"start_seconds": seconds}


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        *[("start_seconds", text) for text in ("-1", "1:75", "1:60:00", "soon", "1e9", "nan", "1h30", "9" * 999, "s")],
        *[("fps", text) for text in ("0", "0.00001", "24.1", "-1", "inf")],
        ("end_seconds", "0"),
        ("resolution", "huge"),
    ],
)
def test_what_makes_no_sense_gets_an_error_beside_its_field(name, typed):
    assert list(form(**{name: typed}).errors) == [name]


def test_a_clip_ends_after_it_starts():
    assert "after the start" in form(start_seconds="1:30", end_seconds="90").errors["end_seconds"][0]


def test_options_are_described_in_words():
    options = form(resolution="ultra_high", start_seconds="5,5", end_seconds="3600", fps="0,5 fps").options
    assert describe(options) == "Ultra high resolution · 0:05.5 to 1:00:00 · 0.5 fps"
    assert describe({"start_seconds": 60}) == "from 1:00"


def test_an_image_takes_only_a_resolution_and_text_takes_nothing(attach, signed_in):
    image, text = attach("a.png", files.image()), attach("a.txt", b"text")
    assert "High resolution" in signed_in.post(f"/files/{image.pk}/options/", {"resolution": "high", "fps": "2"}).text
    assert Attachment.objects.get(pk=image.pk).options == {"resolution": "high"}
    assert signed_in.post(f"/files/{text.pk}/options/", {"resolution": "high"}).status_code == 404


def test_a_sent_turn_keeps_the_options_that_it_was_sent_with(attach, signed_in):
    sent = attach("a.png", files.image())
    TurnFile.objects.create(turn=Turn.objects.create(thread=Thread.objects.create()), attachment=sent)
    chip = signed_in.post(f"/files/{sent.pk}/options/", {"resolution": "low"}).text
    copy = Attachment.objects.exclude(pk=sent.pk).get()
    assert str(copy.pk) in chip
    assert (copy.options, copy.read()) == ({"resolution": "low"}, sent.read())
    assert Attachment.objects.get(pk=sent.pk).options == {}


def test_only_the_owner_sees_or_sets_options(attach, signed_in, outsider):
    theirs = attach("a.png", files.image(), outsider)
    assert signed_in.get(f"/files/{theirs.pk}/options/form/").status_code == 404
    assert signed_in.post(f"/files/{theirs.pk}/options/", {"resolution": "low"}).status_code == 404
