"""The fault drill, which docs/faults.md describes. DRILL_SEED chooses the order of the faults and what users do."""

import os
import sys
from functools import partial
from random import Random

import pytest

from tests.support import services
from tests.support.canned_server import canned_server
from tests.support.drill import faults
from tests.support.drill.checks import check_all
from tests.support.drill.load import Load
from tests.support.drill.upstream import moody_upstream
from tests.support.server import Server

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The full disk is a limit set on another process.")

SEED = int(os.environ.get("DRILL_SEED", 1))


def drill(servers, chosen):
    with moody_upstream() as upstream, canned_server() as receiver:
        receiver.answer("/", "")
        load = Load(SEED, servers, upstream, receiver)
        with load.running():
            load.until_all_are_served()
            for name in Random(SEED).sample(list(chosen), len(chosen)):
                print(f"Seed {SEED}: {name}", flush=True)
                load.record.faults.append(name)
                chosen[name](load)
                load.until_all_are_served()
        check_all(load)
        print(load.record.summary())


def test_one_machine_loses_nothing(own_server):
    chosen = {
        "kill -9": faults.kill,
        "kill -9 at any moment": faults.kill_at_any_moment,
        "SIGTERM": faults.terminate,
        "full disk": faults.full_disk,
        "bad upstream": faults.bad_upstream,
        "deaf client": faults.deaf_client,
    }
    drill([own_server], chosen)


def test_two_processes_on_postgresql_and_redis_lose_nothing(tmp_path):
    with services.postgres() as database, services.redis() as redis:
        env = {"DATABASE_URL": database.url, "REDIS_URL": redis.url, "PLAYGROUND_LEASE_SECONDS": "12"}
        with Server(tmp_path / "data", env) as first, Server(tmp_path / "data", env) as second:
            chosen = {
                "kill -9": faults.kill,
                "SIGTERM": faults.terminate,
                "full disk": faults.full_disk,
                "database restart": partial(faults.database_restart, database=database),
                "Redis restart": partial(faults.redis_restart, redis=redis),
            }
            drill([first, second], chosen)
