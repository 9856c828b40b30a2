"""Seeded inputs of any size."""

import csv
import io
import json
import random
import zipfile

from PIL import Image

from benchmarks.driver.prose import varied_text
from playground.sandbox import scripted_text

PHOTO_PIXELS = (4000, 3000)


def studio_prompt(chance: random.Random, turns: int) -> bytes:
    """A conversation as AI Studio saves it. A third of the replies are Markdown with code."""
    chunks = []
    for number in range(turns // 2):
        answer = scripted_text(chance.randrange(10**6), 60, 20, "markdown") if number % 3 == 0 else None
        chunks += [
            {"role": "user", "text": varied_text(chance, chance.randint(5, 50))},
            {"role": "model", "text": answer or varied_text(chance, chance.randint(30, 300))},
        ]
    settings = {"model": "models/gemini-3.5-flash"}
    return json.dumps({"runSettings": settings, "chunkedPrompt": {"chunks": chunks}}).encode()


def studio_folder(chance: random.Random, conversations: int, turns: int) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(conversations):
            archive.writestr(f"Google AI Studio/Chat {number}", studio_prompt(chance, turns))
    return packed.getvalue()


def long_text(chance: random.Random, size: int) -> str:
    """Paragraphs of this many bytes in all."""
    paragraphs = (varied_text(chance, 100) for _ in range(size // 200))
    return "\n\n".join(paragraphs).encode()[:size].decode(errors="ignore")


def photos(chance: random.Random, count: int) -> list[bytes]:
    """JPEGs of 12 million pixels and about 2.4 MB. They differ in their last bytes, so that each is stored."""
    grain = Image.frombytes("RGB", (640, 480), chance.randbytes(640 * 480 * 3))
    grain.resize(PHOTO_PIXELS).save(photo := io.BytesIO(), "JPEG", quality=65)
    return [photo.getvalue() + chance.randbytes(8) for _ in range(count)]


def markdown_table(chance: random.Random, rows: int) -> str:
    lines = (
        f"| {number} | **{varied_text(chance, 2)}** | {chance.uniform(0, 999):.2f} | {varied_text(chance, 6)} |\n"
        for number in range(rows)
    )
    return "| No. | Name | Price | Note |\n|---|---|--:|---|\n" + "".join(lines)


def csv_file(chance: random.Random, rows: int) -> bytes:
    writer = csv.writer(text := io.StringIO())
    writer.writerow(["id", "question", "expected", "score"])
    writer.writerows([row, varied_text(chance, 15), varied_text(chance, 5), chance.random()] for row in range(rows))
    return text.getvalue().encode()
