import pytest
from django.core.files.base import ContentFile

from playground.files.store import store_upload


@pytest.fixture
def ada(client, owner):
    client.force_login(owner)
    return client


@pytest.fixture
def notes(owner):
    return store_upload(owner, "notes.txt", ContentFile(b"Refunds take five days."))
