"""Processes that share PostgreSQL, Redis and S3 and no folder, and the shipped nginx configuration before them."""

import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from copy import copy

from cryptography.fernet import Fernet

from tests.support import services
from tests.support.server import ROOT, Server, collected_folder
from tests.support.workbench import PATIENCE_SECONDS

LEASE_SECONDS = 3


def shipped_nginx_config():
    """With the test's addresses, and without TLS and the redirect to it."""
    config = (ROOT / "deploy/nginx.conf").read_text().rpartition("server {")[0]
    changes = {
        r"server 127\.0\.0\.1:8000;": "$servers",
        r"listen 443 ssl;": "listen $listen;",
        r"ssl_certificate.*": "",
        r"/var/log/nginx/": "",
    }
    for shipped, ours in changes.items():
        config, count = re.subn(shipped, ours, config)
        assert count, shipped
    return config


class Cluster:
    def __init__(self, folder, stack):
        self._folder, self._stack = folder, stack
        with ThreadPoolExecutor() as pool:
            starting = [
                pool.submit(stack.enter_context, each()) for each in (services.postgres, services.redis, services.s3)
            ]
            self._static = collected_folder() / "static"
        self.postgres, self.redis, self.s3 = (each.result() for each in starting)
        [port] = services.free_ports(1)
        self.env = self.s3.env | {
            "DATABASE_URL": self.postgres.url,
            "REDIS_URL": self.redis.url,
            "PLAYGROUND_SECRET_KEY": "s" * 64,
            "PLAYGROUND_ENCRYPTION_KEYS": Fernet.generate_key().decode(),
            "PLAYGROUND_LEASE_SECONDS": str(LEASE_SECONDS),
            "PLAYGROUND_PUBLIC_URL": f"http://127.0.0.1:{port}",
        }
        self.one, self.two = self.process("one"), self.process("two")
        # Both start at once, on an empty database.
        with ThreadPoolExecutor() as pool:
            list(pool.map(stack.enter_context, [self.one, self.two]))
        self.nginx = stack.enter_context(services.nginx(shipped_nginx_config(), [self.one.port, self.two.port], port))
        self.proxy = copy(self.one)
        self.proxy.url = self.nginx.url

    def process(self, name, **env):
        shutil.copytree(self._static, self._folder / name / "static")
        return Server(self._folder / name, self.env | env, prepared=False)


@contextmanager
def running_cluster(folder):
    with ExitStack() as stack:
        yield Cluster(folder, stack)


def moved(bench, server):
    """The same tab, with its requests arriving at another process."""
    other = type(bench)(server, bench.username)
    other.form, other.position = dict(bench.form), dict(bench.position)
    return other


def pushed(socket, text):
    """Wait for a push that holds the text."""
    while text not in (push := socket.recv(PATIENCE_SECONDS)):
        pass
    return json.loads(push)


def queue_evaluation(username):
    """For `manage.py shell`."""
    from playground.connections.models import Connection
    from playground.evaluations.engine import commands
    from tests.support.evaluation_engine import SAYS_YES, made

    connection = Connection.objects.get(owner__username=username)
    commands.start(made(connection.owner, connection, "abc", checks=[SAYS_YES], concurrency=2))
