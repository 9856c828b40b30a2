import pytest


@pytest.fixture
def post(client, owner):
    client.force_login(owner)
    return lambda action, text: client.post(f"/schemas/{action}/", {"text": text, "dialect": "json"}).json()


def test_a_check_tells_unreadable_text_from_an_invalid_schema(post):
    mistake = post("check", '{\n"a": 1,}')["mistake"]
    assert (mistake["line"], mistake["column"]) == (2, 7)
    assert "not a type" in post("check", '{"type": "100%s"}')["fault"]
    assert post("check", "") == {"notes": []}


def test_an_example_may_be_any_json_but_not_blank(post):
    assert post("infer", "[1]") == {"schema": '{"type": "array", "items": {"type": "integer"}}'}
    assert "Paste an example" in post("infer", " ")["mistake"]["message"]


@pytest.mark.parametrize("action", ["builder", "check", "infer"])
def test_signing_in_is_required(client, db, action):
    assert client.post(f"/schemas/{action}/").url.startswith("/accounts/login/")
