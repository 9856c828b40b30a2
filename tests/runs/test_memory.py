import os

import psutil

from tests.support.files import iso_media
from tests.support.workbench import Workbench

VIDEO_BYTES = 40_000_000


def test_a_large_request_is_freed_when_its_run_ends(own_server, upstream):
    own_server.create_user("ada", admin=True)
    bench = Workbench(own_server, "ada").connect_to(upstream.url)
    attachments = [bench.upload("a.mp4", iso_media(b"mp42", b"isom") + os.urandom(VIDEO_BYTES))]
    sizes = []
    for _ in range(7):
        upstream.say("Seen")
        assert bench.ask("Look", attachments=attachments).status == "complete"
        attachments.clear()
        upstream.asked.clear()
        sizes.append(psutil.Process(own_server.process.pid).memory_info().rss)
    assert sizes[-1] - sizes[0] < 3 * VIDEO_BYTES
