import base64
import hashlib
import io
import struct
import wave

import pytest
from PIL import Image, ImageChops

IMAGE = "gemini-3.1-flash-image"
TTS = "gemini-3.8-flash-tts"
TEXT = "gemini-3.5-flash"
AUDIO = {"responseModalities": ["AUDIO"]}


def voice(name):
    return {"voiceConfig": {"prebuiltVoiceConfig": {"voiceName": name}}}


def speakers(**voices):
    configs = [{"speaker": speaker, **voice(name)} for speaker, name in voices.items()]
    return {"multiSpeakerVoiceConfig": {"speakerVoiceConfigs": configs}}


def opened(part):
    return Image.open(io.BytesIO(part.inline_data.data))


@pytest.mark.parametrize(
    ("options", "size"),
    [
        ({}, (512, 512)),
        ({"aspect_ratio": "16:9"}, (512, 288)),
        ({"aspect_ratio": "1:8", "image_size": "2K"}, (80, 640)),
        ({"image_size": "300x200"}, (300, 200)),
    ],
)
async def test_an_image_has_the_proportions_that_were_asked_for(google, options, size):
    reply = await google.whole("A hill", model=IMAGE, image_config=options, response_modalities=["IMAGE"])

    [part] = reply.parts
    assert opened(part).size == size
    assert reply.usage_metadata.candidates_tokens_details[0].modality == "IMAGE"


async def test_the_next_turn_edits_the_image_that_came_back(google):
    chat = google.client.chats.create(model=IMAGE)
    caption, first = (await chat.send_message("A hill [sandbox: rate=0]")).parts
    words, second = (await chat.send_message("Add a balloon [sandbox: rate=0]")).parts

    assert caption.thought_signature
    assert first.thought_signature
    assert "edited" in words.text
    assert opened(second).text["Source"] == hashlib.sha256(first.inline_data.data).hexdigest()
    changed = 512 * 512 - ImageChops.difference(opened(first), opened(second)).convert("L").histogram()[0]
    assert 5_000 < changed < 20_000


async def test_speech_is_a_wav_when_whole_and_the_same_samples_in_bare_chunks_when_streamed(google):
    [whole] = (await google.whole("Hello there", model=TTS, **AUDIO)).parts
    chunks = [chunk.parts[0].inline_data for chunk in (await google.chunks("Hello there", model=TTS, **AUDIO))[:-1]]
    [older] = (await google.whole("Hello there", model="gemini-2.5-flash-preview-tts", **AUDIO)).parts

    assert len(chunks) > 10
    assert {blob.mime_type for blob in (*chunks, older.inline_data)} == {"audio/L16;codec=pcm;rate=24000"}
    with wave.open(io.BytesIO(whole.inline_data.data)) as sound:
        assert sound.getparams()[:3] == (1, 2, 24_000)
        assert sound.readframes(10**6) == b"".join(blob.data for blob in chunks) == older.inline_data.data


async def test_each_voice_and_speaker_sounds_different(api):
    configs = (voice("Kore"), voice("Puck"), speakers(Ann="Kore", Bo="Puck"), speakers(Ann="Puck", Bo="Kore"))
    answers = [
        await api.ask("Ann: Hello.\nBo: Hi.", model=TTS, stream=False, speechConfig=config, **AUDIO)
        for config in configs
    ]

    assert len({answer.parts[0]["inlineData"]["data"] for answer in answers}) == len(configs)


@pytest.mark.filterwarnings("ignore:'audioop' is deprecated")
@pytest.mark.parametrize(("law", "decoder"), [("alaw", "alaw2lin"), ("mulaw", "ulaw2lin")])
async def test_companded_audio_decodes_to_the_linear_samples(google, law, decoder):
    decode = getattr(pytest.importorskip("audioop"), decoder)
    [linear] = (await google.whole("Hello", "media=l16 hz=16000 channels=2")).parts
    [companded] = (await google.whole("Hello", f"media={law} hz=16000 channels=2")).parts

    assert companded.inline_data.mime_type == f"audio/{law};rate=16000;channels=2"
    sounds = (
        struct.iter_unpack("<h", data) for data in (linear.inline_data.data, decode(companded.inline_data.data, 2))
    )
    assert all(abs(one - other) <= abs(one) / 16 + 16 for (one,), (other,) in zip(*sounds, strict=True))


async def test_video_and_documents_are_real_files(google):
    video = (await google.whole("A flight", model="gemini-omni-flash-preview")).parts[-1].inline_data
    document = (await google.whole("A report", "media=document")).parts[-1].inline_data

    assert (video.mime_type, video.data[:4].hex()) == ("video/webm", "1a45dfa3")
    assert (document.mime_type, document.data[:5]) == ("application/pdf", b"%PDF-")


def attached(mime_type, **options):
    blob = {"mimeType": mime_type, "data": base64.b64encode(b"12345").decode()}
    return {"contents": [{"parts": [{"text": "[sandbox: rate=0]"}, {"inlineData": blob, **options}]}]}


async def test_an_attachment_is_described_with_its_resolution_and_clip(api):
    clip = {"startOffset": "0s", "endOffset": "12.5s", "fps": 2}
    body = attached("video/mp4", videoMetadata=clip, mediaResolution={"level": "MEDIA_RESOLUTION_ULTRA_HIGH"})

    assert "at `ultra_high` resolution, from 0 s, to 12.5 s, at 2 frames a second" in (await api.send(body)).text


@pytest.mark.parametrize(
    ("model", "body", "message"),
    [
        (TEXT, attached("video/mp4", videoMetadata={"fps": 25}), "(0, 24]"),
        (TEXT, attached("video/mp4", videoMetadata={"startOffset": "9s", "endOffset": "3s"}), "come after"),
        (TEXT, attached("video/mp4", videoMetadata={"startOffset": 9}), "TYPE_DURATION"),
        (TEXT, attached("image/png", videoMetadata={"fps": 1}), "a video only"),
        (TEXT, attached("image/png", mediaResolution={"level": "high"}), "TYPE_ENUM"),
        ("gemini-2.5-pro", attached("image/png", mediaResolution={"level": "MEDIA_RESOLUTION_LOW"}), "each part"),
        (TTS, attached("image/png") | {"generationConfig": AUDIO}, "Only text input"),
        (IMAGE, attached("image/png") | {"tools": [{"functionDeclarations": [{"name": "f"}]}]}, "Function calling"),
    ],
)
async def test_input_that_the_model_cannot_take_is_refused(api, model, body, message):
    assert message in (await api.send(body, model)).error["message"]


@pytest.mark.parametrize(
    ("model", "config", "message"),
    [
        (TEXT, {"imageConfig": {"aspectRatio": "1:1"}}, "only supports text"),
        (IMAGE, AUDIO, "accepts: TEXT, IMAGE"),
        (IMAGE, {"imageConfig": {"aspectRatio": "7:5"}}, "aspect_ratio must be"),
        (IMAGE, {"imageConfig": {"imageSize": "1k"}}, "image_size must be"),
        (IMAGE, {"imageConfig": {"imageSize": "300x200", "aspectRatio": "3:2"}}, "together"),
        (IMAGE, {"speechConfig": voice("Kore")}, "Speech options"),
        (IMAGE, {"responseMimeType": "application/json"}, "JSON mode"),
        (TTS, {}, "accepts: AUDIO"),
        (TTS, AUDIO | {"imageConfig": {"aspectRatio": "1:1"}}, "Image options"),
        (TTS, AUDIO | {"thinkingConfig": {"includeThoughts": True}}, "Thinking is not enabled"),
        (TTS, AUDIO | {"speechConfig": voice("Nobody")}, "Voice name Nobody"),
        (TTS, AUDIO | {"speechConfig": speakers(A="Kore", B="Puck", C="Leda")}, "At most 2"),
        (TTS, AUDIO | {"speechConfig": speakers(A="Kore") | voice("Kore")}, "must not both"),
    ],
)
async def test_output_that_the_model_lacks_is_refused(api, model, config, message):
    assert message in (await api.ask(model=model, **config)).error["message"]


@pytest.mark.parametrize(("directive", "message"), [("hz=8000", "need media"), ("media=image chunks=2", "choose")])
async def test_media_options_that_do_not_fit_together_are_refused(api, directive, message):
    assert message in (await api.ask(directive=directive)).error["message"]
