"""The worker process: answers one line of JSON with another, until its input closes because the server has gone."""

import faulthandler
import json
import os
import sys

from playground.core import limits
from playground.schemas.validation import examine, examine_schemas

_MEMORY_BYTES = 1024 * limits.MEGABYTE


def answer_requests() -> None:
    with open(os.devnull, "w") as nowhere:
        for line in sys.stdin.buffer:
            seconds, arguments = json.loads(line)
            # This watchdog is a C thread. It ends the process even while the validator holds the GIL, and even when
            # no server is left to do so.
            faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
            try:
                answer = examine_schemas(**arguments) if "schemas" in arguments else examine(**arguments)
            except ValueError:
                answer = {"unreadable": True}
            faulthandler.cancel_dump_traceback_later()
            print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
    answer_requests()
