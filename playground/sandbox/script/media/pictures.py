"""A landscape drawn from a seed, and edits that add a balloon to a picture."""

import hashlib
import io
import math
from random import Random

from PIL import Image, ImageColor, ImageDraw, ImageFont, ImageOps, PngImagePlugin

from playground.sandbox.script.prose import IMAGE_FORMATS
from playground.sandbox.script.question import Output

Size = tuple[int, int]

LONG_SIDES = {"512": 384, "": 512, "1K": 512, "2K": 640, "4K": 768, "8K": 896}
MAX_SIDE = max(LONG_SIDES.values())
MAX_SOURCE_PIXELS = 25_000_000
# Shapes are drawn larger and scaled down, which smooths their edges.
OVERSAMPLING = 2
RIDGES = 4
# The top of the sky, the horizon, the sun and the nearest hill.
PALETTES = (
    ("#33307a", "#ffb37c", "#fff1c9", "#1d1b45"),
    ("#2f86c9", "#dff3f0", "#fffbe0", "#14524a"),
    ("#6a3d8f", "#ff9e9e", "#ffe9d1", "#2b1740"),
    ("#0f4c5c", "#f6d58e", "#fff8e1", "#0a2a33"),
)
BALLOONS = ("#e63946", "#f77f00", "#06a77d", "#d81159")


def picture_size(output: Output, shape: Size = (1, 1)) -> Size:
    """The proportions that were asked for, or else those of `shape`, at a fraction of the real size."""
    if "x" in output.image_size:
        width, height = map(int, output.image_size.split("x"))
        long_side = min(max(width, height), MAX_SIDE)
    else:
        width, height = map(int, output.aspect_ratio.split(":")) if output.aspect_ratio else shape
        long_side = LONG_SIDES[output.image_size]
    scale = long_side / max(width, height)
    return max(round(width * scale), 1), max(round(height * scale), 1)


def new_picture(output: Output, random: Random) -> bytes:
    return _png(labelled(landscape(picture_size(output), random), "Simulated image"), {})


def edited_picture(source: bytes, output: Output, turn: int, random: Random) -> bytes | None:
    """None when the source cannot be read. The result's `Source` text is the source's SHA-256."""
    try:
        with Image.open(io.BytesIO(source), formats=IMAGE_FORMATS) as original:
            if original.width * original.height > MAX_SOURCE_PIXELS:
                return None
            picture = ImageOps.fit(original.convert("RGB"), picture_size(output, original.size))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    picture = with_balloon(picture, random.uniform(0.15, 0.85), random.uniform(0.2, 0.4), random.choice(BALLOONS))
    return _png(labelled(picture, f"Simulated edit, turn {turn}"), {"Source": hashlib.sha256(source).hexdigest()})


def landscape(size: Size, random: Random) -> Image.Image:
    width, height = (side * OVERSAMPLING for side in size)
    sky, horizon, sun, hill = random.choice(PALETTES)
    picture = ImageOps.colorize(Image.linear_gradient("L"), sky, horizon, whitepoint=165).resize((width, height))
    draw = ImageDraw.Draw(picture, "RGBA")
    centre = (width * random.uniform(0.25, 0.75), height * random.uniform(0.36, 0.46))
    for scale, opacity in ((0.22, 22), (0.16, 40), (0.11, 255)):
        draw.circle(centre, min(width, height) * scale, fill=(*ImageColor.getrgb(sun), opacity))
    for ridge in range(RIDGES):
        waves = [(random.uniform(3, 6) * n, random.uniform(0, math.tau), 0.045 / n) for n in (1, 2, 4)]
        level = 0.56 + 0.105 * ridge
        crest = [
            (x, height * (level + sum(rise * math.sin(pace * x / height + shift) for pace, shift, rise in waves)))
            for x in range(0, width + 4, 4)
        ]
        draw.polygon([*crest, (width, height), (0, height)], fill=(*ImageColor.getrgb(hill), 70 + 50 * ridge))
    return picture.reduce(OVERSAMPLING)


def with_balloon(picture: Image.Image, across: float, down: float, colour: str) -> Image.Image:
    layer = Image.new("RGBA", (picture.width * OVERSAMPLING, picture.height * OVERSAMPLING))
    draw = ImageDraw.Draw(layer)
    x, y, r = layer.width * across, layer.height * down, min(layer.size) * 0.09
    neck = [(x + r * 0.2, y + r * 1.35), (x - r * 0.2, y + r * 1.35)]
    draw.polygon([(x - r * 0.78, y + r * 0.62), (x + r * 0.78, y + r * 0.62), *neck], fill=colour)
    for breadth, fill in ((1, colour), (0.62, "#fff6e5"), (0.24, colour)):
        draw.ellipse((x - r * breadth, y - r, x + r * breadth, y + r), fill=fill)
    draw.rectangle((x - r * 0.17, y + r * 1.48, x + r * 0.17, y + r * 1.75), fill="#4a2f1b")
    return Image.alpha_composite(picture.convert("RGBA"), layer.reduce(OVERSAMPLING)).convert("RGB")


def labelled(picture: Image.Image, label: str) -> Image.Image:
    draw = ImageDraw.Draw(picture)
    font = ImageFont.load_default(13 if picture.width > 170 else 7)
    corner = (14, picture.height - 14)
    left, top, right, bottom = draw.textbbox(corner, label, font, anchor="ls")
    draw.rounded_rectangle((left - 7, top - 5, right + 7, bottom + 5), 6, fill="#14141f")
    draw.text(corner, label, "white", font, anchor="ls")
    return picture


def _png(picture: Image.Image, notes: dict[str, str]) -> bytes:
    info = PngImagePlugin.PngInfo()
    for name, text in notes.items():
        info.add_text(name, text)
    file = io.BytesIO()
    picture.save(file, "PNG", pnginfo=info)
    return file.getvalue()
