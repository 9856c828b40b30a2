import os

import pytest

from playground.core.data_folder import write_keys


@pytest.mark.skipif(os.name != "posix" or os.getuid() != 0, reason="Only root can write another user's keys.")
def test_keys_that_root_replaces_stay_their_owners(tmp_path):
    file = tmp_path / "encryption-keys"
    write_keys(file, ["old"])
    os.chown(file, 1234, 1234)
    write_keys(file, ["new", "old"])

    assert (file.read_text(), file.stat().st_uid, file.stat().st_mode & 0o777) == ("new\nold\n", 1234, 0o600)
