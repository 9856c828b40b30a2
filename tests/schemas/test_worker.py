import asyncio
import json
import subprocess
import sys

from playground.core import limits
from playground.schemas.verdict import judge
from playground.schemas.worker import stop_worker, warm_worker

WORKER = [sys.executable, "-m", "playground.schemas.worker_main"]

# Each level tries the next one twice.
EXPONENTIAL = {
    "$ref": "#/$defs/0",
    "$defs": {
        **{str(n): {"anyOf": [{"$ref": f"#/$defs/{n + 1}"}, {"$ref": f"#/$defs/{n + 1}"}]} for n in range(50)},
        "50": {"type": "string"},
    },
}


def request_line(schema, seconds):
    return json.dumps([seconds, {"schema": schema, "dialect": "json", "text": "1"}]) + "\n"


async def test_a_slow_schema_is_unchecked_and_holds_up_no_other(monkeypatch):
    monkeypatch.setattr(limits, "SCHEMA_CHECK_SECONDS", 0.3)
    slow = asyncio.create_task(judge("1", EXPONENTIAL, "json"))
    await asyncio.sleep(0)
    assert (await judge("1", {"type": "integer"}, "json")).outcome == "valid"
    assert (await slow).outcome == "unchecked"


async def test_a_cancelled_verdict_leaves_the_next_one_its_own_answer():
    cancelled = asyncio.create_task(judge("1", {"type": "string"}, "json"))
    await asyncio.sleep(0)
    cancelled.cancel()
    assert (await judge("1", {"type": "integer"}, "json")).outcome == "valid"


async def test_the_worker_starts_again_after_a_stop():
    warm_worker()
    stop_worker()
    assert (await judge("1", {"type": "string"}, "json")).outcome == "invalid"


def test_the_worker_imports_no_django_and_ends_when_the_server_has_gone():
    command = [sys.executable, "-X", "importtime", *WORKER[1:]]
    ended = subprocess.run(command, input=request_line({}, 30), capture_output=True, text=True, timeout=60)
    assert (ended.returncode, json.loads(ended.stdout)["count"]) == (0, 0)
    assert "jsonschema_rs" in ended.stderr
    assert " django" not in ended.stderr


def test_a_busy_worker_ends_itself_at_the_deadline():
    ended = subprocess.run(WORKER, input=request_line(EXPONENTIAL, 0.05), capture_output=True, text=True, timeout=60)
    assert (ended.returncode, ended.stdout) == (1, "")
