"""A one-page PDF."""

import io
from random import Random

from playground.sandbox.script.media.pictures import labelled, landscape

TITLE = "Simulated document"


def new_document(random: Random) -> bytes:
    file = io.BytesIO()
    # Without dates, the same seed gives the same bytes.
    labelled(landscape((595, 420), random), TITLE).save(file, "PDF", title=TITLE, creationDate=None, modDate=None)
    return file.getvalue()
