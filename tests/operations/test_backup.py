import json
import stat
from zipfile import ZipFile

import pytest
from cryptography.fernet import Fernet
from django.core.management import CommandError, call_command

from playground.connections.models import Connection
from playground.files.models import Attachment
from playground.files.store import delete_attachments, store_generated
from playground.operations.backups import making
from playground.operations.deleting.sweeping import sweep
from tests.support import services
from tests.support.databases import postgres_database
from tests.support.oldest import assert_it_opens_and_continues, oldest_server
from tests.support.server import Server


def succeed(server, *arguments):
    done = server.manage(*map(str, arguments))
    assert done.returncode == 0, done.stderr
    return done.stdout


def refusal(server, *arguments):
    done = server.manage(*map(str, arguments))
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    return done.stderr


def empty_server(folder, **env):
    return Server(folder, {"DATABASE_URL": "", **env}, prepared=False)


def contents(backup):
    with ZipFile(backup) as zip:
        found = {name: sorted(zip.read(name).split(b"\n")) for name in zip.namelist()}
        manifest = json.loads(zip.read("manifest.json"))
    # Each database numbers its own record of migrations.
    ids = {table: id for table, id in manifest["last_ids"].items() if table != "django_migrations"}
    return found | {"manifest.json": ids}


def rewritten(backup, path, change):
    with ZipFile(backup) as source, ZipFile(path, "w") as target:
        for name in source.namelist():
            if (content := change(name, source.read(name))) is not None:
                target.writestr(name, content)
    return path


@pytest.fixture(scope="module")
def old_backup(tmp_path_factory):
    folder = tmp_path_factory.mktemp("old")
    succeed(oldest_server(folder / "data"), "backup", folder / "backup.zip")
    return folder / "backup.zip"


def test_the_oldest_data_is_copied_migrated_rotated_and_moved_to_postgresql_and_s3_whole(tmp_path):
    first, second = tmp_path / "first.zip", tmp_path / "second.zip"
    small = oldest_server(tmp_path / "small")
    for day in "123":
        (small.data_dir / "before-migrating" / f"2020010{day}T000000.000000Z").mkdir(parents=True)
    old_keys, old_turns = (small.data_dir / "encryption-keys").read_text(), small.sql("SELECT * FROM runs_turn")
    with small:
        assert "newest key: 3." in succeed(small, "rotatekeys")
        assert "Wait, or stop it" in refusal(small, "rotatekeys", "--drop-old")
        succeed(small, "backup", first)
        assert "Another server is using" in refusal(small, "restore", first)
        assert_it_opens_and_continues(small)

    *older, copy = sorted((small.data_dir / "before-migrating").iterdir())
    assert [each.name[:8] for each in older] == ["20200102", "20200103"]
    assert empty_server(copy).sql("SELECT * FROM runs_turn") == old_turns
    assert (copy / "encryption-keys").read_text() == old_keys
    assert stat.S_IMODE(first.stat().st_mode) == 0o600

    with services.s3() as bucket:
        large = empty_server(tmp_path / "large", DATABASE_URL=postgres_database("moved"), **bucket.env)
        succeed(large, "restore", first)
        succeed(large, "backup", second)
        assert contents(second) == contents(first)
        assert not list((large.data_dir / "files").iterdir())
        with large:
            assert_it_opens_and_continues(large)
            elsewhere = empty_server(tmp_path / "elsewhere", **large.env)
            assert "Another server is using the database" in refusal(elsewhere, "restore", first)


def test_a_backup_of_the_oldest_schema_restores_whole_or_not_at_all(old_backup, tmp_path):
    server = empty_server(tmp_path / "data")
    blocked = next(name for name in reversed(ZipFile(old_backup).namelist()) if name.startswith("files/"))
    obstacle = (server.data_dir / blocked).parent
    obstacle.parent.mkdir(parents=True)
    obstacle.touch()
    assert "Nothing was restored" in refusal(server, "restore", old_backup)
    assert server.tables() == []
    assert [path for path in obstacle.parent.rglob("*") if path.is_file()] == [obstacle]
    obstacle.unlink()

    succeed(server, "restore", old_backup)

    assert (server.data_dir / "secret-key").read_bytes() == ZipFile(old_backup).read("keys/secret-key")
    assert "overwrites nothing" in refusal(server, "restore", old_backup)
    with server:
        assert "Preparing the database" not in server.output()
        assert_it_opens_and_continues(server)


def test_an_old_backup_migrates_on_postgresql_once_the_variable_has_its_key(old_backup, tmp_path):
    key = Fernet.generate_key().decode()
    server = empty_server(tmp_path / "data", DATABASE_URL=postgres_database("old"), PLAYGROUND_ENCRYPTION_KEYS=key)
    assert "PLAYGROUND_ENCRYPTION_KEYS lacks" in refusal(server, "restore", old_backup)
    assert server.tables() == []

    server.env["PLAYGROUND_ENCRYPTION_KEYS"] += "," + ZipFile(old_backup).read("keys/encryption-keys").decode()
    succeed(server, "restore", old_backup)

    assert server.sql("SELECT count(*) FROM conversations_seat") == [(2,)]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda name, data: data + b"!" if name.startswith("files/") else data, "has other contents"),
        (lambda name, data: None if name.endswith(".webp") else data, "lacks files"),
        (lambda name, data: None if "runs_turn." in name else data, "damaged"),
        (lambda name, data: data.partition(b"\n")[0] if "runs_turn." in name else data, "runs_turn lacks rows"),
        (lambda name, data: None if name == "manifest.json" else data, "not a backup"),
        (lambda name, data: data.replace(b"backup 1", b"backup 2"), "newer version"),
    ],
)
def test_a_damaged_backup_is_refused(old_backup, tmp_path, change, words):
    with pytest.raises(CommandError, match=words):
        call_command("restore", rewritten(old_backup, tmp_path / "changed.zip", change), check=True)


def test_a_backup_holds_a_file_that_is_deleted_meanwhile(transactional_db, owner, tmp_path, settings, monkeypatch):
    settings.MEDIA_ROOT = tmp_path / "files"
    store_generated(owner.pk, b"soon gone", "text/plain")
    add_file = making._add_file

    def delete_first(zip, path):
        delete_attachments(Attachment.objects.all())
        sweep()
        return add_file(zip, path)

    monkeypatch.setattr(making, "_add_file", delete_first)
    call_command("backup", tmp_path / "backup.zip")

    with ZipFile(tmp_path / "backup.zip") as zip:
        assert [zip.read(name) for name in zip.namelist() if name.startswith("files/")] == [b"soon gone"]
    assert sweep().files == 1
    assert not [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]


def test_a_backup_that_fails_leaves_what_had_its_name(transactional_db, old_backup, tmp_path, monkeypatch):
    def run_out_of_room(*arguments):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(making, "write_rows", run_out_of_room)
    kept = {"backup.zip": old_backup.read_bytes(), "notes.txt": b"Mine"}
    for (name, content), words in zip(kept.items(), ["No space left", "is not a backup"], strict=True):
        (tmp_path / name).write_bytes(content)
        with pytest.raises(CommandError, match=words):
            call_command("backup", tmp_path / name)

    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == kept


def test_a_backup_with_keys_that_open_no_secret_is_refused(transactional_db, owner, tmp_path, settings):
    connection = Connection(owner=owner)
    connection.set_key("a key")
    connection.save()
    settings.ENCRYPTION_KEYS = [Fernet.generate_key().decode()]

    with pytest.raises(CommandError, match="open none of the stored secrets"):
        making.back_up(tmp_path / "backup.zip")
    assert list(tmp_path.iterdir()) == []
