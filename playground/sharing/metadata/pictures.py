"""A picture is written anew from its pixels, so nothing else that the file held can come along."""

from typing import IO, TYPE_CHECKING, Any

from playground.core import limits
from playground.files.images import DECODERS

if TYPE_CHECKING:
    from PIL.Image import Image

QUALITY = 92
_KEPT_INFO = ("icc_profile", "transparency")


def write_clean_picture(source: IO[bytes], target: IO[bytes]) -> None:
    from PIL import Image, ImageSequence

    with Image.open(source, formats=list(DECODERS.values())) as image:
        # The further frames of a camera's JPEG are previews and depth maps.
        format = "JPEG" if image.format == "MPO" else image.format
        count = 1 if format == "JPEG" else getattr(image, "n_frames", 1)
        if count * image.width * image.height > limits.IMAGE_PIXELS:
            raise ValueError("The animation is too large to hold in memory.")
        options: dict[str, Any] = {"quality": QUALITY} if format in ("JPEG", "WEBP", "AVIF") else {}
        if format == "TIFF":
            options["compression"] = "tiff_adobe_deflate"
        if profile := image.info.get("icc_profile"):
            options["icc_profile"] = profile
        if count == 1:
            _upright(image).save(target, format, **options)
            return
        if "loop" in image.info:
            options["loop"] = image.info["loop"]
        frames, durations = [], []
        for frame in ImageSequence.Iterator(image):
            frames.append(_upright(frame).convert("RGBA"))
            durations.append(frame.info.get("duration", 0))
        if format == "GIF":
            options["disposal"] = 2  # Each frame is whole, so the one before must not show through.
        frames[0].save(target, format, save_all=True, append_images=frames[1:], duration=durations, **options)


def _upright(image: "Image") -> "Image":
    from PIL import ImageOps

    upright = ImageOps.exif_transpose(image)
    upright.info = {name: upright.info[name] for name in _KEPT_INFO if name in upright.info}
    return upright
