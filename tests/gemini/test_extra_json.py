import copy

import pytest

from playground.gemini.extra import merge, project_resources, secret_fields

GATEWAY = "https://gateway.test/api"


@pytest.mark.parametrize(
    ("body", "extra", "merged"),
    [
        ({"a": {"b": 1}}, {"a": {"c": 0}, "d": False}, {"a": {"b": 1, "c": 0}, "d": False}),
        ({"a": [1]}, {"a": [2]}, {"a": [2]}),
        ({"a": 1}, {"a": {"b": {}}}, {"a": {"b": {}}}),
        ({"a": {"b": 1, "c": 2}}, {"a": {"b": None}}, {"a": {"c": 2}}),
        ({}, {"a": {"b": None}}, {"a": {}}),
        ({"aB": {"topP": 1}}, {"a_b": {"top_p": 0}}, {"aB": {"topP": 0}}),
        ({}, {"aB": {"c": 1}, "a_b": {"d": 2}}, {"aB": {"c": 1, "d": 2}}),
        ({"responseSchema": {"a": 1}}, {"response_schema": {"const": None}}, {"responseSchema": {"const": None}}),
    ],
)
def test_objects_merge_null_removes_and_the_rest_replaces(body, extra, merged):
    before = copy.deepcopy((body, extra))
    assert merge(body, extra) == merged
    assert (body, extra) == before


def linking(uri):
    return {"contents": [{"parts": [{"file_data": {"file_uri": uri}}]}]}


@pytest.mark.parametrize(
    "uri",
    [
        "files/abc",
        "gs://bucket/abc",
        "https://generativelanguage.googleapis.com/v1beta/files/abc",
        "HTTPS://GenerativeLanguage.googleapis.com.:443/abc",
        "https://gateway.test/abc",
        "https://behind-the-gateway.test/v1beta/files/abc",
        "https:files/abc",
        "https://[",
    ],
)
def test_an_uploaded_file_belongs_to_the_project(uri):
    assert project_resources(linking(uri), GATEWAY) == [uri]


@pytest.mark.parametrize(
    "uri", ["https://youtu.be/abc", "https://example.com/files/a.pdf", "https://storage.googleapis.com/open/a.png"]
)
def test_a_public_url_does_not(uri):
    assert project_resources(linking(uri), GATEWAY) == []


def test_caches_and_stores_are_found_in_either_spelling():
    body = {"cached_content": "cachedContents/a", "tools": [{"fileSearch": {"fileSearchStoreNames": ["s"]}}]}
    assert project_resources(body, GATEWAY) == ["cachedContents/a", "s"]


def test_credentials_are_found_at_any_depth():
    extra = {"tools": [{"mcpServers": [{"headers": {"Authorization": "x"}}, {"headers": {}}]}], "api_key": "x"}
    assert secret_fields(extra) == ["headers", "api_key"]


def test_names_in_a_users_schema_are_not_fields():
    body = {"generationConfig": {"responseJsonSchema": {"properties": {"fileUri": {"a": 1}, "apiKey": {"a": 1}}}}}
    assert (project_resources(body, GATEWAY), secret_fields(body)) == ([], [])


def test_each_store_is_named_on_its_own():
    body = {"tools": [{"file_search_store_names": ["a", "b"]}, {"vertex_ai_search_config": {"datastores": ["c"]}}]}
    assert project_resources(body, GATEWAY) == ["a", "b", "c"]


@pytest.mark.parametrize(("environment", "named"), [("remote", []), ("env_1", ["env_1"]), ({"id": 1}, ['{"id": 1}'])])
def test_only_a_fresh_environment_is_nobody_elses(environment, named):
    body = {"environment": environment, "tools": [{"type": "computer_use", "environment": "browser"}]}
    assert project_resources(body, GATEWAY) == named


def test_a_file_counts_when_it_is_sent_and_not_when_it_was_cited():
    uri = "https://generativelanguage.googleapis.com/v1beta/files/a"
    assert project_resources({"input": [{"type": "video", "uri": uri}]}, GATEWAY) == [uri]
    assert project_resources({"input": [{"type": "text", "annotations": [{"uri": uri}]}]}, GATEWAY) == []
