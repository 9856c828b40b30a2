"""The API is served in front of Django's URLs, so the tables under rules/ do not see it."""

import pytest

from tests.support.api import HELLO, new_token


@pytest.mark.parametrize("version", ["v1beta", "v1"])
@pytest.mark.parametrize("method", ["generateContent", "streamGenerateContent", "streamGenerateContent?alt=sse"])
def test_only_a_token_in_a_header_is_admitted(server, username, version, method):
    path = f"/{version}/models/gemini-3.5-flash:{method}"
    body = HELLO | {"generationConfig": {"maxOutputTokens": 1}}
    with server.signed_in(username) as browser, server.client() as program:
        token = new_token(browser, "Sandbox")

        def status(client, **options):
            return client.post(path, json=body, **options).status_code

        assert status(program, headers={"x-goog-api-key": token}) == 200
        assert status(program, headers={"Authorization": f"Bearer {token}"}) == 200
        assert status(browser) == status(program) == status(program, params={"key": token}) == 401
        assert status(browser, headers={"x-goog-api-key": token[:-1]}) == 401
        assert program.get("/api/captured/", headers={"Authorization": f"Bearer {token}"}).status_code == 302
