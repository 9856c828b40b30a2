import pytest
from django.core.exceptions import ValidationError

from playground.connections.pasted import clean_base_url, clean_host, clean_key


@pytest.mark.parametrize("pasted", ["sk-1\n", " sk-1\r\n", "\ufeffsk-1\u200b", "'sk-1'", "“sk-1”", "Bearer sk-1\u3000"])
def test_a_pasted_key_is_the_same_as_the_clean_one(pasted):
    assert clean_key(pasted) == "sk-1"


@pytest.mark.parametrize("pasted", ["sk 1", "sk\r\nX-Other: 1", "sk-…abc", "密钥", "sk\x00"])
def test_a_key_that_cannot_go_in_a_header_is_refused(pasted):
    with pytest.raises(ValidationError, match="Copy it again"):
        clean_key(pasted)


@pytest.mark.parametrize(
    ("pasted", "clean"),
    [
        (" https://a.test/ \n", "https://a.test"),
        ("https://a.test/v1beta", "https://a.test"),
        ("https://a.test/v1/", "https://a.test"),
        ("HTTPS://A.Test:443//v1beta/models/", "https://a.test"),
        ("'https://a.test/v1beta/models/x:generateContent?key=secret'", "https://a.test"),
        ("https://a.test/v1beta/models/{model}:streamGenerateContent?alt=sse", "https://a.test"),
        ("https://a.test/v1beta/openai/", "https://a.test"),
        ("https://me:p@ss@a.test/gemini/#top", "https://a.test/gemini"),
        ("https://a.test/v1/account/studio/v1beta", "https://a.test/v1/account/studio"),
        ("https://a.test/v1/account/studio", "https://a.test/v1/account/studio"),
        ("a.test/gemini", "https://a.test/gemini"),
        ("localhost:4000", "http://localhost:4000"),
        ("http://[::1]:4000/v1", "http://[::1]:4000"),
        ("https://bücher.test", "https://xn--bcher-kva.test"),
    ],
)
def test_a_pasted_address_is_the_same_as_the_clean_one(pasted, clean):
    assert clean_base_url(pasted) == clean


@pytest.mark.parametrize(
    "pasted",
    [
        *("https://", "ftp://a.test", "file:///etc", "javascript:alert(1)", "https://a b", "https://a.test/x y"),
        *("https://a.test:99999", "https://a.test:x", "https://[::1", "https://a..test", "https://xn--", "http://<b>"),
    ],
)
def test_what_is_no_address_is_refused(pasted):
    with pytest.raises(ValidationError, match="Enter an address"):
        clean_base_url(pasted)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        (" LLM.test ", "llm.test"),
        ("llm.test:443", "llm.test:443"),
        ("http://llm.test:4000/v1beta", "llm.test:4000"),
        ("::1", "[::1]"),
        ("[::1]:80", "[::1]:80"),
    ],
)
def test_an_allowed_host_is_spelled_as_in_a_base_url(typed, clean):
    assert clean_host(typed) == clean


@pytest.mark.parametrize("typed", ["*.test", "192.0.2.0/24", "a b", "llm.test:port"])
def test_what_is_not_one_host_is_refused(typed):
    with pytest.raises(ValidationError):
        clean_host(typed)
