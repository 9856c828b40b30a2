"""PostgreSQL, Redis, an S3 server and nginx: the real programs, on free loopback ports, in temporary folders."""

import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from string import Template

import pytest

PATIENCE_SECONDS = 90
# Where scripts/install-services puts what Debian does not package.
INSTALLED = Path(__file__).resolve().parents[2] / ".services" / "bin"
BUCKET = "playground"
S3_CREDENTIALS = {"AWS_ACCESS_KEY_ID": "tests", "AWS_SECRET_ACCESS_KEY": "tests", "AWS_DEFAULT_REGION": "us-east-1"}


class Service:
    """`stop` is an orderly stop and `kill` a crash. `start` and `restart` keep the port and the data."""

    def __init__(self, command, folder, port, url, *, is_ready=None, stop_signal=signal.SIGTERM, user=None):
        self.folder, self.port, self.url = folder, port, url
        self.process = None
        self._command, self._stop_signal, self._user = [str(part) for part in command], stop_signal, user
        self._is_ready = is_ready or (lambda: _is_listening(port))
        self._log = folder / "output.log"

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.stop()

    def start(self):
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                self._command, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log, user=self._user
            )
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self._is_ready():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise RuntimeError(f"{self._command[0]} did not start:\n{self.output()}")
            time.sleep(0.05)
        return self

    def stop(self):
        self.process.send_signal(self._stop_signal)
        try:
            self.process.wait(PATIENCE_SECONDS)
        finally:
            self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def restart(self):
        self.stop()
        return self.start()

    def output(self):
        return self._log.read_text(encoding="utf-8", errors="replace")


@contextmanager
def postgres():
    """`url` names an empty database."""
    initdb = program("initdb")
    programs = Path(initdb).resolve().parent
    # PostgreSQL refuses to run as root.
    user = "postgres" if os.geteuid() == 0 else None
    with _folder() as folder:
        if user:
            shutil.chown(folder, user)
        layout = ["--username=playground", "--auth=trust", "--encoding=UTF8", "--no-sync"]
        # Most servers sort by language, unlike SQLite.
        locale = ["--locale=C.UTF-8", "--locale-provider=icu", "--icu-locale=en-US"]
        subprocess.run([initdb, *layout, *locale, "data"], cwd=folder, user=user, check=True, capture_output=True)
        [port] = free_ports(1)
        settings = {
            "listen_addresses": "127.0.0.1",
            "port": port,
            "unix_socket_directories": "",
            "max_connections": 300,
            "fsync": "off",
            "full_page_writes": "off",
        }
        command = [programs / "postgres", "-D", "data", *(f"--{name}={value}" for name, value in settings.items())]
        url = f"postgres://playground@127.0.0.1:{port}/postgres"

        def is_ready():
            return subprocess.run([programs / "pg_isready", "--quiet", "--dbname", url]).returncode == 0

        # SIGTERM would wait for every client to leave.
        with Service(command, folder, port, url, is_ready=is_ready, stop_signal=signal.SIGINT, user=user) as service:
            yield service


@contextmanager
def redis():
    """Keeps nothing over a restart."""
    [port] = free_ports(1)
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", ""]
    with _folder() as folder, Service(command, folder, port, f"redis://127.0.0.1:{port}/0") as service:
        yield service


@contextmanager
def s3():
    """SeaweedFS. `url` is the endpoint and an empty bucket, and `env` has all that a Server needs to use it."""
    weed = program("weed")
    parts = [f"{part}.port{kind}" for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")]
    ports = dict(zip(parts, free_ports(len(parts)), strict=True))
    endpoint = f"http://127.0.0.1:{ports['s3.port']}"
    with _folder() as folder:
        key = {"accessKey": S3_CREDENTIALS["AWS_ACCESS_KEY_ID"], "secretKey": S3_CREDENTIALS["AWS_SECRET_ACCESS_KEY"]}
        identity = {"name": "tests", "credentials": [key], "actions": ["Admin", "Read", "Write", "List"]}
        (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        options = {
            **ports,
            "dir": folder,
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "s3.ip.bind": "127.0.0.1",
            "s3.config": folder / "s3.json",
            "s3.port.iceberg": 0,
            "s3.localSocket": folder / "s3.sock",
            "filer.localSocket": folder / "filer.sock",
            "master.telemetry": "false",
            "master.raftHashicorp": "true",
            "master.electionTimeout": "500ms",
            "master.volumeSizeLimitMB": 256,
            "volume.max": 32,
            "volume.minFreeSpace": 0,
            "volume.preStopSeconds": 0,
        }
        command = [weed, "server", "-s3", *(f"-{name}={value}" for name, value in options.items())]
        url = f"{endpoint}/{BUCKET}"
        # Its orderly stop takes many seconds, and what it has acknowledged is already written.
        with Service(command, folder, ports["s3.port"], url, stop_signal=signal.SIGKILL) as service:
            service.env = {"PLAYGROUND_S3_URL": url, **S3_CREDENTIALS}
            service.client = _s3_client(endpoint)
            service.client.create_bucket(Bucket=BUCKET)
            yield service


@contextmanager
def nginx(config, upstream_ports, port=None):
    """`config` goes inside `http {}`. In it, `$listen` becomes the address and `$servers` an upstream's lines."""
    port = port or free_ports(1)[0]
    servers = " ".join(f"server 127.0.0.1:{upstream};" for upstream in upstream_ports)
    site = Template(config).safe_substitute(listen=f"127.0.0.1:{port}", servers=servers)
    buffers = " ".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    with _folder() as folder:
        # Started by root, its workers run as another user.
        folder.chmod(0o755)
        main = f"daemon off; pid nginx.pid; events {{}} http {{ access_log access.log; {buffers}\n{site}\n}}"
        (folder / "nginx.conf").write_text(main)
        command = [program("nginx"), "-p", folder, "-e", "stderr", "-c", "nginx.conf"]
        with Service(command, folder, port, f"http://127.0.0.1:{port}") as service:
            yield service


def program(name):
    folders = [os.environ["PATH"], "/usr/sbin", INSTALLED, *sorted(Path("/usr/lib/postgresql").glob("*/bin"))[::-1]]
    if found := shutil.which(name, path=os.pathsep.join(map(str, folders))):
        return found
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    return give_up(f"There is no {name}. scripts/install-services installs it.")


def free_ports(count):
    with ExitStack() as held:
        return [held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


@contextmanager
def _folder():
    with tempfile.TemporaryDirectory(prefix="playground-service-", ignore_cleanup_errors=True) as name:
        yield Path(name)


def _is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
        return True
    return False


def _s3_client(endpoint):
    import boto3
    from botocore.config import Config

    return boto3.client(
        "s3",
        endpoint_url=endpoint,
        aws_access_key_id=S3_CREDENTIALS["AWS_ACCESS_KEY_ID"],
        aws_secret_access_key=S3_CREDENTIALS["AWS_SECRET_ACCESS_KEY"],
        region_name=S3_CREDENTIALS["AWS_DEFAULT_REGION"],
        config=Config(proxies={}),
    )
