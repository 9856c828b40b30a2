"""What Google refuses on either protocol: output that a model lacks, bad media options, and bare computer results."""

import re

from playground.sandbox.catalog import Model
from playground.sandbox.errors import Refusal
from playground.sandbox.script.question import Attachment, Output, Question

RESOLUTIONS = ("", "low", "medium", "high", "ultra_high")
ASPECT_RATIOS = ("1:1", "2:3", "3:2", "3:4", "4:3", "4:5", "5:4", "9:16", "16:9", "21:9", "1:4", "4:1", "1:8", "8:1")
IMAGE_SIZES = ("512", "1K", "2K", "4K", "8K")
EXACT_SIZE = re.compile(r"[1-9][0-9]{1,3}x[1-9][0-9]{1,3}")
VOICE_NAMES = """
    achernar achird algenib algieba alnilam aoede autonoe callirrhoe charon despina enceladus erinome fenrir gacrux
    iapetus kore laomedeia leda orus puck pulcherrima rasalgethi sadachbia sadaltager schedar sulafat umbriel
    vindemiatrix zephyr zubenelgenubi
"""
VOICES = VOICE_NAMES.split()
MAX_SPEAKERS = 2
MAX_FPS = 24


def check_question(question: Question) -> None:
    model = question.model
    _check_modalities(question.output, model)
    _check_image(question.output)
    _check_voices(question.output)
    for attachment in question.attachments:
        _check_attachment(attachment)
    if model.makes and question.functions:
        raise Refusal(f"Function calling is not enabled for models/{model.id}")
    if model.makes and question.format != "markdown":
        raise Refusal(f"JSON mode is not enabled for models/{model.id}")
    if model.makes == "audio" and question.attachments:
        raise Refusal(f"Only text input is enabled for models/{model.id}")


def _check_modalities(output: Output, model: Model) -> None:
    asked = set(output.modalities)
    if not model.makes and (asked - {"text"} or output.aspect_ratio or output.image_size or output.voices):
        raise Refusal("This model only supports text output.")
    if asked - set(model.modalities):
        raise Refusal(
            f"The requested combination of response modalities ({', '.join(output.modalities).upper()}) is not "
            f"supported by the model. models/{model.id} accepts: {', '.join(model.modalities).upper()}"
        )
    if (output.aspect_ratio or output.image_size) and model.makes == "audio":
        raise Refusal(f"Image options are not enabled for models/{model.id}")
    if output.voices and model.makes != "audio":
        raise Refusal(f"Speech options are not enabled for models/{model.id}")


def _check_image(output: Output) -> None:
    if output.aspect_ratio and output.aspect_ratio not in ASPECT_RATIOS:
        raise Refusal(f"aspect_ratio must be one of {', '.join(ASPECT_RATIOS)}.")
    if EXACT_SIZE.fullmatch(output.image_size):
        if output.aspect_ratio:
            raise Refusal("An image_size in pixels cannot be set together with aspect_ratio.")
    elif output.image_size and output.image_size not in IMAGE_SIZES:
        raise Refusal(f"image_size must be one of {', '.join(IMAGE_SIZES)}, or a size such as 1024x768.")


def _check_voices(output: Output) -> None:
    if len(output.voices) > MAX_SPEAKERS:
        raise Refusal(f"At most {MAX_SPEAKERS} speakers can be set.")
    if len({voice.speaker for voice in output.voices}) < len(output.voices):
        raise Refusal("Each speaker needs a name of its own.")
    for voice in output.voices:
        if voice.name and voice.name.lower() not in VOICES:
            raise Refusal(
                f"Voice name {voice.name[:80]} is not supported. Allowed voice names are: {', '.join(VOICES)}"
            )


def _check_attachment(attachment: Attachment) -> None:
    start, end, fps = attachment.start, attachment.end, attachment.fps
    if attachment.resolution not in RESOLUTIONS:
        raise Refusal(f"A media resolution must be one of {', '.join(RESOLUTIONS[1:])}.")
    if (start, end, fps) != (None, None, None) and not (attachment.mime_type or "video/").startswith("video/"):
        raise Refusal("Video metadata can be set on a video only.")
    if fps is not None and not 0 < fps <= MAX_FPS:
        raise Refusal(f"fps must be in the range (0, {MAX_FPS}].")
    if (start or 0) < 0 or (end is not None and end <= (start or 0)):
        raise Refusal("start_offset must not be negative, and end_offset must come after it.")
