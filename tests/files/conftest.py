import io

import pytest

from playground.files.store import store_upload


@pytest.fixture
def stored_files(settings, tmp_path):
    """Gives the test a storage of its own, and lists what is in it."""
    settings.MEDIA_ROOT = tmp_path / "files"
    return lambda: [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]


@pytest.fixture
def attach(owner, stored_files):
    return lambda name, data, user=owner: store_upload(user, name, io.BytesIO(data))


@pytest.fixture
def signed_in(client, owner, stored_files):
    client.force_login(owner)
    return client
