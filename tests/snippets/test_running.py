import base64
import json
import re
import shutil
import wave

import pytest

from playground.gemini.media import encode_body
from playground.gemini.protocols import ADAPTERS
from playground.snippets.languages import LANGUAGES
from playground.snippets.languages.call import Call, scripted_body
from playground.snippets.languages.names import file_names
from tests.support.snippet_cases import FILES, SECRET, cases_of
from tests.support.snippet_running import ANSWER, NODE_MODULES, PICTURE, SAMPLES, recording_server, run_scripts

KEY = "a-key-from-the-environment"
USERS_OWN = {"args", "response", "responseJsonSchema", "parametersJsonSchema", "headers", "novel"}


def meaning(value, name=""):
    """GenerateContent reads its own fields in either case, and bytes in either alphabet. The user's keys are exact."""
    if name in USERS_OWN:
        return json.dumps(value)
    # The SDKs give the instruction a role, which is ignored, and Python's lists the functions last.
    if name == "systemInstruction":
        return meaning(value["parts"])
    if name == "tools":
        return meaning(sorted(value, key=lambda tool: "functionDeclarations" in tool))
    if name == "properties":
        return [(key, meaning(item)) for key, item in value.items()]
    if isinstance(value, dict):
        camel = {re.sub("_(.)", lambda match: match[1].upper(), key): item for key, item in value.items()}
        assert len(camel) == len(value)
        return {key: meaning(item, key) for key, item in camel.items()}
    if isinstance(value, list):
        return [meaning(item) for item in value]
    return base64.urlsafe_b64decode(value) if name in ("data", "thoughtSignature") else value


def property_orders(value):
    if isinstance(value, dict):
        own = [list(value["properties"])] if "properties" in value else []
        return own + property_orders([value[name] for name in sorted(value)])
    return [order for item in value for order in property_orders(item)] if isinstance(value, list) else []


def write_case(folder, language, base_url, case):
    protocol = case.settings.protocol
    request = ADAPTERS[protocol].build_request(case.settings, case.history, {"s": {"X-Token": "<MCP_HEADER_1>"}})
    names = dict(zip(FILES, file_names(each[:2] for each in FILES.values()), strict=True))
    body = scripted_body(protocol, request, names, {"<MCP_HEADER_1>": "MCP_HEADER_1"})
    folder.mkdir()
    (folder / language.file_name).write_text(
        language.write(Call(base_url, "v1", case.is_bearer, protocol, request, body))
    )
    for id, name in names.items():
        (folder / name).write_bytes(FILES[id][2])


def assert_same_request(received, case):
    adapter = ADAPTERS[case.settings.protocol]
    ours = adapter.build_request(case.settings, case.history, {"s": {"X-Token": SECRET}})
    holders = [holder for holder, _ in adapter.media_in(ours.body)]
    body = json.loads(encode_body(ours.body, holders, lambda id: FILES[id][2]))
    first, *polls = received
    assert first.path == f"v1/{ours.path}"
    assert first.headers["Content-Type"].startswith("application/json")
    if case.settings.protocol == "generate":
        # The SDKs send an empty config where we send none.
        assert meaning({"generationConfig": {}} | first.body) == meaning({"generationConfig": {}} | body)
    else:
        assert {"stream": False} | first.body == {"stream": False} | body
        assert property_orders(first.body) == property_orders(body)
    assert [poll.path.partition("?")[0] for poll in polls] == ["v1/interactions/v1_new"] * ours.is_background
    for each in received:
        credentials = each.headers["Authorization"], each.headers["x-goog-api-key"]
        assert credentials == ((f"Bearer {KEY}", None) if case.is_bearer else (None, KEY))
        assert all(each.headers[name] == value for name, value in ours.headers.items())


def assert_answer_is_shown(folder, name, case):
    printed = (folder / "printed").read_text()
    if name == "curl" and not case.saves:
        assert all(piece in printed for piece in ANSWER)
    else:
        assert "".join(ANSWER) in printed
        assert "unprinted" not in printed
    if "picture" in case.saves:
        assert (folder / "output-1.png").read_bytes() == PICTURE
    if "audio" in case.saves and name == "curl":
        assert (folder / "output-2.L16").read_bytes() == b"".join(SAMPLES)
    elif "audio" in case.saves:
        with wave.open(str(folder / "output.wav")) as sound:
            assert (sound.getframerate(), sound.readframes(9)) == (16000, b"".join(SAMPLES))


@pytest.mark.parametrize("name", LANGUAGES)
def test_each_script_sends_our_request_and_shows_the_answer(name, tmp_path, subtests):
    if name == "javascript":
        if not shutil.which("node"):
            pytest.skip("Node is not installed.")
        assert NODE_MODULES.exists(), "Run scripts/test once, to install @google/genai."
        (tmp_path / "node_modules").symlink_to(NODE_MODULES)
    cases = {
        f"{protocol}-{title}".replace(" ", "-"): case
        for protocol in ADAPTERS
        for title, case in cases_of(protocol).items()
    }
    with recording_server() as server:
        for title, case in cases.items():
            server.saves[title] = case.saves
            write_case(tmp_path / title, LANGUAGES[name], f"{server.url}/{title}", case)
        variables = {"GEMINI_API_KEY": KEY, "MCP_HEADER_1": SECRET}
        run_scripts(LANGUAGES[name].runner, [tmp_path / title for title in cases], variables)
    for title, case in cases.items():
        with subtests.test(title):
            assert_same_request(server.requests[title], case)
            assert_answer_is_shown(tmp_path / title, name, case)
