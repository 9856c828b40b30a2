import socket

import pytest
from cryptography.fernet import Fernet
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command

from playground.core.cluster import config
from playground.core.cluster.agreement import disagreements, own_setup
from tests.support.server import Server

OLD, NEW = (Fernet.generate_key().decode() for _ in range(2))


def test_several_workers_are_refused_with_what_they_lack(settings):
    settings.DATABASE_URL = settings.REDIS_URL = ""
    with pytest.raises(CommandError, match=r"(?s)DATABASE_URL.*REDIS_URL"):
        call_command("serve", "--workers=2")
    settings.DATABASE_URL = "postgresql://"
    with pytest.raises(CommandError, match=r"share\.\nSet REDIS_URL"):
        call_command("serve", "--workers=2")


def test_a_redis_that_does_not_answer_is_named(settings):
    with socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        settings.REDIS_URL = f"redis://127.0.0.1:{unlistening.getsockname()[1]}"
        with pytest.raises(CommandError, match="REDIS_URL cannot be reached"):
            call_command("serve")


@pytest.mark.parametrize(
    ("read", "value", "variable"),
    [
        (lambda url: config.postgresql(url, 20), "mysql://me:hush@db/x", "DATABASE_URL"),
        (config.redis, "hush:6379", "REDIS_URL"),
        (config.s3, "https://s3.example.com", "PLAYGROUND_S3_URL"),
        (config.s3, "https://me:hush@s3.example.com/bucket", "AWS_ACCESS_KEY_ID"),
        (config.secret_key, "hush", "PLAYGROUND_SECRET_KEY"),
        (config.encryption_keys, f"{OLD},hush", "PLAYGROUND_ENCRYPTION_KEYS"),
    ],
    ids=range(6),
)
def test_a_bad_value_is_named_but_not_quoted(read, value, variable):
    with pytest.raises(ImproperlyConfigured, match=variable) as refusal:
        read(value)
    assert "hush" not in str(refusal.value)


def test_encryption_keys_may_differ_only_if_each_process_reads_what_the_other_writes(settings):
    settings.ENCRYPTION_KEYS = [OLD]
    before = own_setup()
    settings.ENCRYPTION_KEYS = [OLD, NEW]
    prepared = own_setup()
    assert disagreements(before) == []
    settings.ENCRYPTION_KEYS = [NEW, OLD]
    assert disagreements(prepared) == []
    assert ["PLAYGROUND_ENCRYPTION_KEYS" in found for found in disagreements(before)] == [True]


def test_the_deployment_checks_pass_behind_https(tmp_path):
    env = {"PLAYGROUND_PUBLIC_URL": "https://playground.example.com", "DATABASE_URL": ""}
    checked = Server(tmp_path / "data", env, prepared=False).manage("check", "--deploy", "--fail-level=WARNING")
    assert (checked.returncode, checked.stderr) == (0, "")


def test_what_the_silenced_checks_look_for_is_there(client, db, settings):
    settings.SECURE_HSTS_SECONDS = 60
    client.handler.enforce_csrf_checks = True
    headers = client.get("/accounts/login/", secure=True).headers
    assert (headers["Strict-Transport-Security"], headers["X-Content-Type-Options"]) == ("max-age=60", "nosniff")
    assert "frame-ancestors" in headers["Content-Security-Policy"]
    assert client.post("/accounts/login/", {"login": "a", "password": "b"}).status_code == 403
