from concurrent.futures import ThreadPoolExecutor

import pytest
from cryptography.fernet import Fernet
from django.core.exceptions import ImproperlyConfigured
from django.db import connection

from playground.core.data_folder import DataFolder
from tests.support.databases import only_on_sqlite


def test_racing_starts_agree_on_keys_that_last(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        folders = [*pool.map(DataFolder, [tmp_path / "data"] * 8), DataFolder(tmp_path / "data")]
    [(secret_key, encryption_key)] = {(folder.secret_key, *folder.encryption_keys) for folder in folders}
    assert len({secret_key, encryption_key, DataFolder(tmp_path / "other").secret_key}) == 3
    assert Fernet(encryption_key).decrypt(Fernet(encryption_key).encrypt(b"a")) == b"a"


def test_a_key_added_in_an_editor_comes_first(tmp_path):
    [old] = DataFolder(tmp_path).encryption_keys
    (tmp_path / "encryption-keys").write_bytes(f"\ufeffnew \r\n\r\n{old}".encode())
    assert list(DataFolder(tmp_path).encryption_keys) == ["new", old]


@pytest.mark.parametrize(("contents", "mode"), [([], 0o700), (["notes.txt"], 0o755)])
def test_an_existing_folder_is_closed_to_others_only_if_it_is_empty(tmp_path, contents, mode):
    tmp_path.chmod(0o755)
    for name in contents:
        (tmp_path / name).touch()
    DataFolder(tmp_path)
    assert tmp_path.stat().st_mode & 0o777 == mode


def test_an_unusable_folder_names_the_variable(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ImproperlyConfigured, match="Set PLAYGROUND_DATA_DIR"):
        DataFolder(tmp_path / "file" / "data")


@only_on_sqlite("PostgreSQL's connections are in psycopg's pool.")
@pytest.mark.parametrize(("statement", "reused"), [("SELECT 1", True), ("BEGIN", False)])
def test_a_database_connection_passes_to_the_next_thread_unless_a_transaction_is_open(
    transactional_db, statement, reused
):
    def use(sql):
        connection.cursor().execute(sql)
        raw = connection.connection
        connection.close()
        return raw

    with ThreadPoolExecutor() as one, ThreadPoolExecutor() as another:
        first = one.submit(use, statement).result()
        assert (another.submit(use, "SELECT 1").result() is first) is reused
