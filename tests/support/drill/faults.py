"""Each fault lands on running replies, checks what users are told meanwhile, and is put right again."""

import json
import resource
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from tests.support.drill.upstream import MIDDLE, STATUS_OF_MANNER

# A request this long goes through a temporary file.
SPOOLED_WORDS = 600_000


def kill(load):
    server = load.servers[0]
    with load.replies_held() as held:
        for reply in held:
            load.until(lambda reply=reply: _has_saved_middle(server, reply), "the events so far are saved")
        with _dead(load, server, held):
            server.kill()


def kill_at_any_moment(load):
    with _dead(load, load.servers[0], []):
        load.servers[0].kill()


def terminate(load):
    server = load.servers[-1]
    with load.replies_held() as held, _dead(load, server, held):
        assert server.stop() == 0


def _has_saved_middle(server, reply):
    return MIDDLE in str(server.sql("SELECT events FROM runs_eventbatch WHERE run_id = ?", reply.run))


@contextmanager
def _dead(load, server, held):
    load.record.deaths_and_returns += 1
    for reply in load.record.accepted:
        reply.may_be_cut |= not reply.status_seen
        reply.keeps_opening |= reply in held
    yield
    server.start()
    load.record.deaths_and_returns += 1


def full_disk(load):
    """Replies that end meanwhile, with a picture or without, wait until there is room."""
    is_sqlite = not load.servers[0].env.get("DATABASE_URL")
    for manner in ("steady", "draws") if is_sqlite else ("steady",):
        with load.replies_held(manner) as held, _no_file_can_grow(load.servers):
            load.upstream.may_go_on.set()
            assert not load.users[0].upload()
            assert not load.users[0].send("steady " + "long " * SPOOLED_WORDS)
            if is_sqlite:
                _check_nothing_is_taken(load, held)
        load.until_all_are_served()


@contextmanager
def _no_file_can_grow(servers):
    limits = {server.process.pid: resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE) for server in servers}
    for pid, (_, hard) in limits.items():
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, hard))
    try:
        yield
    finally:
        for pid, limit in limits.items():
            resource.prlimit(pid, resource.RLIMIT_FSIZE, limit)


def _check_nothing_is_taken(load, held):
    refused_before = len(load.record.refusals)
    with ThreadPoolExecutor() as threads:
        attempts = [threads.submit(load.users[0].send, "steady"), threads.submit(load.users[1].be_delivered_to)]
    assert not any(attempt.result() for attempt in attempts)
    assert len(load.record.refusals) >= refused_before + 2
    load.until(lambda: all(each.saw_unsaved or each.status_seen for each in held), "replies are said to be unsaved")
    assert not [reply for reply in held if reply.status_seen], "A reply that could not be saved was shown as ended."


def bad_upstream(load):
    """Besides those that the seed mixes in all along."""
    for at, manner in enumerate(("stalls", "resets", "floods", "garbage")):
        user = load.users[at]
        user.watch(user.send(manner))


def deaf_client(load):
    """It asks for a long reply and reads none of it. Its user's other tab gets the whole."""
    user = load.users[0]
    with user.viewer.socket() as deaf:
        load.upstream.may_go_on.clear()
        reply = user.send("torrent held")
        deaf.send(json.dumps({"watch": reply.run}))
        while "html" not in json.loads(deaf.recv()):
            pass
        load.upstream.may_go_on.set()
        user.watch(reply)
        assert reply.status_seen == STATUS_OF_MANNER["torrent"]
        load.until_all_are_served()
        deaf.socket.close()


def database_restart(load, database):
    with load.replies_held() as held:
        database.stop()
        load.upstream.may_go_on.set()
        _check_nothing_is_taken(load, held)
        database.restart()
    load.until_all_are_served()
    database.restart()


def redis_restart(load, redis):
    """Once while replies wait, which loses who is watching, and once while they end, which loses their last patch."""
    with load.replies_held():
        redis.restart()
    load.until_all_are_served()
    with load.replies_held() as held:
        redis.stop()
        load.upstream.may_go_on.set()
        running = f"SELECT 1 FROM runs_run WHERE status = 'running' AND turn_id IN ({','.join('?' * len(held))})"
        load.until(lambda: not load.servers[0].sql(running, *(each.run for each in held)), "replies are saved")
        load.users[0].be_delivered_to()
        sent_meanwhile = load.users[0].send("steady")
        redis.restart()
    if sent_meanwhile:
        load.users[0].watch(sent_meanwhile)
