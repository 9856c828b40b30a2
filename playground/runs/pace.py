"""How often this process's replies are read and drawn.

Reading and drawing cost about the same whatever has come, so a busy server does both less often.
"""

import time

# Each patch costs the browser a frame. Fifteen a second still read as smooth.
PATCH_EVERY_SECONDS = 0.065
# Up to this many watched replies, each event is read and timed as it comes.
FEW_REPLIES = 8
PAUSE_SECONDS_PER_REPLY = 0.005
LONGEST_PAUSE_SECONDS = 0.16
# Pauses end on a common beat: replies that take the same steps one after another find the processor's caches warm.
BEAT_SECONDS = 0.04
BUSY_REPLIES = 100

watched: set[int] = set()
"""The runs of this process that are being drawn for someone."""


def is_busy() -> bool:
    return len(watched) >= BUSY_REPLIES


def pause_seconds() -> float:
    """How long a reply's next events may gather before they are read."""
    if len(watched) <= FEW_REPLIES:
        return 0
    pause = min(PATCH_EVERY_SECONDS + len(watched) * PAUSE_SECONDS_PER_REPLY, LONGEST_PAUSE_SECONDS)
    return pause - (time.monotonic() + pause) % BEAT_SECONDS
