import json
import shlex
import subprocess
from urllib.parse import urlsplit

import pytest

from playground.gemini.protocols import ADAPTERS
from playground.gemini.settings import Settings
from playground.snippets.languages import LANGUAGES, javascript
from playground.snippets.languages.call import Call
from playground.snippets.languages.names import file_names
from playground.transfer.readers.curl import parse
from tests.support.snippet_cases import AWKWARD, cases_of, user


def call_of(settings, history):
    request = ADAPTERS[settings.protocol].build_request(settings, history)
    return Call("https://gateway.example/a", "v1beta", False, settings.protocol, request, request.body)


@pytest.mark.parametrize("protocol", ADAPTERS)
def test_curl_without_files_imports_again(protocol):
    calls = (call_of(case.settings, case.history) for case in cases_of(protocol).values())
    for call in (call for call in calls if '"attachment"' not in json.dumps(call.body)):
        command = parse(LANGUAGES["curl"].write(call))
        assert (command.url, command.body) == (urlsplit(call.url).path, call.body)


def test_an_odd_model_id_stays_text():
    call = call_of(Settings(model=AWKWARD), [user("Hi")])
    assert call.url in shlex.split(LANGUAGES["curl"].write(call))
    subprocess.run(["bash", "-n"], input=LANGUAGES["curl"].write(call).encode(), check=True)
    for name in ("python", "httpx"):
        names = compile(LANGUAGES[name].write(call), name, "exec").co_names
        assert "echo" not in names


def test_chinese_stays_readable_and_plain_requests_stay_short():
    call = call_of(Settings(stream=False), [user("你好")])
    for language in LANGUAGES.values():
        assert '"你好"' in language.write(call)
        assert language.write(call).count("\n") < 35


def test_only_what_the_sdk_lacks_goes_in_the_extra_body():
    cases = cases_of("generate")
    written = {name: LANGUAGES["python"].write(call_of(cases[name].settings, [user("Hi")])) for name in cases}
    assert [name for name, code in written.items() if "extra_body" in code] == ["unknown"]


def test_files_get_safe_and_distinct_names():
    names = ["../a b.png", "A_B.png", "-rf", "", "request.sh", "json.py", "报告.pdf", "x\n$(y).txt", "C:\\z\\nul.txt"]
    assert file_names((name, "image/png") for name in names) == [
        *("a_b.png", "A_B-2.png", "rf.png", "file.png", "attached-request.sh", "attached-json.py", "报告.pdf"),
        *("x_y.txt", "attached-nul.txt"),
    ]


def test_what_javascript_cannot_hold_is_noticed():
    assert javascript.changes({"properties": {"b": {}, "1": {}}})
    assert javascript.changes({"args": [2**60]})
    assert not javascript.changes({"properties": {"1": {}, "b": {"const": 2**53}}})
