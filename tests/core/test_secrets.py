import pytest
from cryptography.fernet import Fernet

from playground.core.secrets import UnreadableSecretError, decrypt, encrypt


def test_a_secret_is_hidden_and_comes_back():
    token = encrypt("open sesame")
    assert "sesame" not in token
    assert decrypt(token) == "open sesame"


def test_an_older_key_still_decrypts_but_no_longer_encrypts(settings):
    old_token, new_key = encrypt("old"), Fernet.generate_key().decode()
    settings.ENCRYPTION_KEYS = [new_key, *settings.ENCRYPTION_KEYS]
    assert decrypt(old_token) == "old"
    new_token = encrypt("new")

    settings.ENCRYPTION_KEYS = [new_key]
    assert decrypt(new_token) == "new"
    with pytest.raises(UnreadableSecretError):
        decrypt(old_token)
