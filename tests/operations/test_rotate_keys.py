import ast
import os

import pytest
from cryptography.fernet import Fernet
from django.core.management import call_command

from playground.connections.models import Connection
from playground.core import secrets
from playground.core.data_folder import DataFolder, new_key
from playground.operations import rotation
from playground.runs.jobs import _fingerprint
from tests.support.server import ROOT


@pytest.fixture
def keys(settings, tmp_path):
    settings.ENCRYPTION_KEYS = DataFolder(tmp_path).encryption_keys
    return settings.ENCRYPTION_KEYS


@pytest.fixture
def connection(keys, owner):
    return Connection.objects.create(owner=owner, base_url="https://a.example", encrypted_key=secrets.encrypt("mine"))


def encrypts(node):
    calls = (each.func for each in ast.walk(node) if isinstance(each, ast.Call))
    return [call for call in calls if ast.unparse(call).rpartition(".")[2] == "encrypt"]


def test_all_that_is_encrypted_goes_straight_into_a_field_that_rotation_finds():
    fields = {name for _model, name in rotation.encrypted_fields()}
    used, elsewhere = set(), set()
    for path in (ROOT / "playground").rglob("*.py"):
        if "encrypt(" not in (source := path.read_text()):
            continue
        tree = ast.parse(source)
        calls = set(encrypts(tree))
        for node in ast.walk(tree):
            if isinstance(node, ast.keyword | ast.Assign):
                targets = [each for target in getattr(node, "targets", [node]) for each in ast.walk(target)]
                if names := fields & {getattr(each, "attr", None) or getattr(each, "arg", None) for each in targets}:
                    used |= names if encrypts(node.value) else set()
                    calls -= set(encrypts(node.value))
        elsewhere |= {path.name} if calls else set()

    assert used == fields
    assert elsewhere == {"secrets.py", "rotation.py"}


def test_old_keys_go_only_after_what_was_stored_late_has_moved(keys, connection):
    [old], fingerprint = keys, _fingerprint(connection.endpoint())
    call_command("rotatekeys")
    new, kept = keys
    assert kept == old
    assert Fernet(new).decrypt(Connection.objects.get().encrypted_key) == b"mine"
    connection.save()
    os.utime(keys.path, (0, 0))

    call_command("rotatekeys", drop_old=True)

    endpoint = Connection.objects.get().endpoint()
    assert (list(keys), endpoint.key, _fingerprint(endpoint)) == ([new], "mine", fingerprint)


def test_a_secret_that_is_replaced_during_a_rotation_stays_replaced(keys, connection, monkeypatch):
    decrypt = secrets.decrypt

    def replace_meanwhile(token):
        Connection.objects.update(encrypted_key=secrets.encrypt("newer"))
        return decrypt(token)

    monkeypatch.setattr(secrets, "decrypt", replace_meanwhile)
    call_command("rotatekeys")

    assert decrypt(Connection.objects.get().encrypted_key) == "newer"


def test_keys_from_the_environment_are_only_used(keys, connection, owner, settings, capsys):
    lost = Connection.objects.create(owner=owner, encrypted_key=Fernet(new_key()).encrypt(b"lost").decode())
    settings.ENCRYPTION_KEYS = [new := new_key(), *keys]

    call_command("rotatekeys")

    assert Fernet(new).decrypt(Connection.objects.get(pk=connection.pk).encrypted_key) == b"mine"
    assert Connection.objects.get(pk=lost.pk).encrypted_key == lost.encrypted_key
    assert "left alone: 1." in capsys.readouterr().err
