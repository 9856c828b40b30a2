"""The real `manage.py serve` in a process of its own."""

import atexit
import functools
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.core import signing
from django.utils.crypto import get_random_string, salted_hmac
from filelock import FileLock

from tests.support.databases import ON_POSTGRES, from_now, on_postgres, on_sqlite, postgres_database
from tests.support.environment import clean_environment
from tests.support.services import free_ports

ROOT = Path(__file__).resolve().parents[2]
MANAGE = [sys.executable, str(ROOT / "manage.py")]
PASSWORD = "correct horse battery"
PATIENCE_SECONDS = 240


def free_port():
    return free_ports(1)[0]


class Server:
    """A data folder that does not exist yet starts as a copy of a migrated one, unless `prepared` is false.

    With TEST_DATABASE=postgres each data folder has a database of its own, unless `env` has a DATABASE_URL.
    An empty one means SQLite.
    """

    def __init__(self, data_dir, env=None, *, prepared=True):
        self.data_dir = Path(data_dir)
        self.env = {"PLAYGROUND_LOG_DETAILS": "1", **(env or {})}
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.process = None
        self._log = self.data_dir.with_name(f"{self.data_dir.name}.log")
        self._log.parent.mkdir(parents=True, exist_ok=True)
        self._log.write_bytes(b"")
        if ON_POSTGRES and "DATABASE_URL" not in self.env:
            self.env["DATABASE_URL"] = database_for(self.data_dir, prepared=prepared)
        if prepared and not (self.data_dir / "files").exists():
            postgres = ON_POSTGRES and bool(self.env["DATABASE_URL"])
            shutil.copytree(migrated_folder(postgres), self.data_dir, dirs_exist_ok=True)
            shutil.copytree(collected_folder() / "static", self.data_dir / "static", dirs_exist_ok=True)

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.stop()

    @property
    def environment(self):
        return {**clean_environment(), "PLAYGROUND_DATA_DIR": str(self.data_dir), **self.env}

    def start(self, command=None):
        """Start, or start again on the same port and data. Returns once the server answers."""
        starts = self.starts()
        with self._log.open("ab") as log:
            command = command or [*MANAGE, "serve", "--port", str(self.port)]
            self.process = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log)
        self.wait_for_start(starts + 1)
        return self

    def starts(self):
        return self.output().count("is running at")

    def wait_for_start(self, number):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.starts() < number:
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"The server did not start:\n{self.output()}")
            time.sleep(0.02)

    def stop(self):
        """Send SIGTERM and return the exit status."""
        self.process.terminate()
        try:
            return self.process.wait(PATIENCE_SECONDS)
        finally:
            self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def manage(self, *arguments):
        """Run another command on the same data folder."""
        return subprocess.run(
            [*MANAGE, *arguments], env=self.environment, capture_output=True, text=True, timeout=PATIENCE_SECONDS
        )

    def output(self):
        """All that every start has printed and logged."""
        return self._log.read_text(encoding="utf-8", errors="replace")

    @property
    def setup_link(self):
        return re.findall(r"http\S+/setup/\S+", self.output())[-1]

    def sql(self, statement, *parameters):
        if url := self.env.get("DATABASE_URL"):
            return on_postgres(url, statement, parameters)
        return on_sqlite(self.data_dir / "playground.sqlite3", statement, parameters)

    def tables(self):
        if self.env.get("DATABASE_URL"):
            return [name for (name,) in self.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")]
        return [name for (name,) in self.sql("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage")]

    @contextmanager
    def refusing_inserts(self, table):
        """As a full disk would."""
        if self.env.get("DATABASE_URL"):
            self.sql("CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'")
            self.sql(f"CREATE TRIGGER refuse BEFORE INSERT ON {table} FOR EACH ROW EXECUTE FUNCTION refuse()")
            yield
            self.sql("DROP FUNCTION refuse CASCADE")
        else:
            self.sql(f"CREATE TRIGGER refuse BEFORE INSERT ON {table} BEGIN SELECT RAISE(ABORT, 'disk full'); END")
            yield
            self.sql("DROP TRIGGER refuse")

    def create_user(self, name, admin=False):
        """Add an account whose password is PASSWORD, and return its id."""
        return self.sql(
            "INSERT INTO accounts_user (username, password, is_superuser, is_staff, is_active, first_name, last_name,"
            " email, date_joined) VALUES (?, ?, ?, ?, TRUE, '', '', '', CURRENT_TIMESTAMP) RETURNING id",
            *(name, _password_hash(), admin, admin),
        )[0][0]

    def cookies(self, name):
        """The cookies of a new session. It is written to the database, since checking a password is slow by design."""
        [(user_id, password)] = self.sql("SELECT id, password FROM accounts_user WHERE username = ?", name)
        secret = self.env.get("PLAYGROUND_SECRET_KEY") or (self.data_dir / "secret-key").read_text().strip()
        hash_salt = "django.contrib.auth.models.AbstractBaseUser.get_session_auth_hash"
        session = {
            "_auth_user_id": str(user_id),
            "_auth_user_backend": "allauth.account.auth_backends.AuthenticationBackend",
            "_auth_user_hash": salted_hmac(hash_salt, password, secret, algorithm="sha256").hexdigest(),
        }
        signer = signing.TimestampSigner(key=secret, salt="django.contrib.sessions.SessionStore", fallback_keys=[])
        key = get_random_string(32).lower()
        self.sql(
            "INSERT INTO django_session (session_key, session_data, expire_date) VALUES (?, ?, ?)",
            *(key, signer.sign_object(session), from_now(days=1)),
        )
        return {"sessionid": key, "csrftoken": get_random_string(32)}

    def client(self, **options):
        return httpx.Client(base_url=self.url, timeout=30, trust_env=False, **options)

    def signed_in(self, name):
        cookies = self.cookies(name)
        client = self.client(headers={"X-CSRFToken": cookies["csrftoken"], "Origin": self.url})
        for cookie, value in cookies.items():
            client.cookies.set(cookie, value, domain="127.0.0.1")
        return client


@functools.cache
def _password_hash():
    # At full strength: the server would upgrade a weaker hash on signing in, and so end the user's other sessions.
    hasher = PBKDF2PasswordHasher()
    return hasher.encode(PASSWORD, hasher.salt())


def shared_folder():
    """For this process and all that it starts from now on, such as pytest's workers."""
    if "TEST_SHARED_FOLDER" not in os.environ:
        os.environ["TEST_SHARED_FOLDER"] = tempfile.mkdtemp(prefix="playground-prepared-")
        atexit.register(shutil.rmtree, os.environ["TEST_SHARED_FOLDER"], ignore_errors=True)
    return Path(os.environ["TEST_SHARED_FOLDER"])


def migrated_folder(postgres=ON_POSTGRES):
    def migrate(folder):
        url = postgres_database(_database_name(folder)) if postgres else ""
        result = Server(folder, {"DATABASE_URL": url}, prepared=False).manage("migrate", "--skip-checks")
        assert result.returncode == 0, result.stderr

    return _made_once("postgres" if postgres else "sqlite", migrate)


def collected_folder():
    """Its static files are as `serve` wants them."""

    def collect(folder):
        script = "from playground.operations.static_files import collect_if_changed; collect_if_changed()"
        result = Server(folder, {"DATABASE_URL": ""}, prepared=False).manage("shell", "--no-imports", "-c", script)
        assert result.returncode == 0, result.stderr

    return _made_once("collected", collect)


def _made_once(name, make):
    """By whichever worker needs it first."""
    folder = shared_folder() / name
    with FileLock(folder.with_suffix(".lock")):
        if not (done := folder.with_suffix(".done")).exists():
            make(folder)
            done.touch()
    return folder


def database_for(data_dir, *, prepared=True):
    """The URL of that folder's own database in the shared PostgreSQL."""
    return postgres_database(_database_name(data_dir), migrated_database() if prepared else "template1")


def migrated_database():
    return _database_name(migrated_folder(postgres=True))


def _database_name(data_dir):
    return f"test_{hashlib.sha256(bytes(data_dir)).hexdigest()[:16]}"
