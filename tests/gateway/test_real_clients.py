"""Google's SDK and the gateway's documented commands, with only the host and the key changed."""

import base64
import io
import json
import re
import shlex
import shutil
import subprocess

import pytest
from google import genai
from google.genai import errors, types
from PIL import Image
from pydantic import BaseModel

from tests.support.api import ARRAY, WHOLE, new_token
from tests.support.server import ROOT
from tests.support.upstream import RESET, chunk

SPEC = ROOT.parent / "shared" / "spec" / "gateway-spec.zh.md"
MODEL = "gemini-3.5-flash"
QUICK = "[sandbox: rate=0]"


@pytest.fixture
def token(server, username):
    with server.signed_in(username) as http:
        return new_token(http, "Sandbox")


def sdk(server, token, **options):
    return genai.Client(vertexai=False, api_key=token, http_options={"base_url": server.url, **options})


def picture():
    Image.new("RGB", (8, 8)).save(buffer := io.BytesIO(), "JPEG")
    return buffer.getvalue()


class Ticket(BaseModel):
    customer: str
    tags: list[str]


@pytest.mark.parametrize("version", ["v1beta", "v1"])
def test_the_sdk_gets_text_streams_chats_schemas_tools_and_images(server, token, version):
    cities = []

    def get_weather(city: str) -> dict:
        """The weather in a city."""
        cities.append(city)
        return {"sky": "drizzle"}

    with sdk(server, token, api_version=version) as client:
        ask = {"model": MODEL, "contents": f"Hello {QUICK}", "config": {"seed": 1}}
        whole = client.models.generate_content(**ask)
        chunks = list(client.models.generate_content_stream(**ask))
        assert len(chunks) > 1
        assert "".join(each.text or "" for each in chunks) == whole.text

        config = {"response_mime_type": "application/json", "response_schema": Ticket}
        assert isinstance(client.models.generate_content(**ask | {"config": config}).parsed, Ticket)

        chat = client.chats.create(model=MODEL, config={"tools": [get_weather]})
        assert "drizzle" in chat.send_message(f"What is the weather in Paris? {QUICK}").text
        assert cities
        chat.send_message(f"Thank you {QUICK}")
        assert len(chat.get_history()) >= 6

        image = types.Part.from_bytes(data=picture(), mime_type="image/jpeg")
        seen = client.models.generate_content(model=MODEL, contents=[image, f"Hello {QUICK}"])
        assert seen.usage_metadata.prompt_token_count > whole.usage_metadata.prompt_token_count + 200


def test_without_sse_a_stream_is_a_json_array(server, token):
    body = {"contents": [{"parts": [{"text": "Go [sandbox: rate=0 chunks=3]"}]}]}
    with server.client(headers={"x-goog-api-key": token}) as client:
        first, *_, last = client.post(ARRAY, json=body).json()
    assert first["candidates"][0]["content"]["parts"]
    assert last["candidates"][0]["finishReason"] == "STOP"


def test_the_sdk_raises_for_a_wrong_token_and_for_a_cut_stream(server, api, upstream):
    with sdk(server, "wrong") as client, pytest.raises(errors.ClientError, match="UNAUTHENTICATED"):
        client.models.generate_content(model=MODEL, contents="Hello")
    upstream.stream(chunk("Half"), b'data: {"candi', RESET)
    with sdk(server, api.headers["x-goog-api-key"]) as client:
        stream = client.models.generate_content_stream(model=MODEL, contents="Hello")
        assert next(stream).text == "Half"
        with pytest.raises(errors.ServerError, match="UNAVAILABLE"):
            next(stream)


@pytest.mark.skipif(not (SPEC.exists() and shutil.which("curl")), reason="Needs curl, and the spec in ../shared/spec.")
def test_the_gateways_examples_work(server, token):
    blocks = re.findall(r"```(?:bash|json)\n(.*?)```", SPEC.read_text(encoding="utf-8"), re.DOTALL)
    commands = [re.sub(r"https://[^/]+", server.url, block) for block in blocks if block.startswith("curl")]
    bodies = [block for block in blocks if block.startswith("{") and '"contents"' in block]
    # The image's data is a sentence that says what to put there.
    bodies[-1] = re.sub(r'(?<="data": ")[^"]+', base64.b64encode(picture()).decode(), bodies[-1])
    commands += [f"curl {server.url}{WHOLE} -H 'Authorization: Bearer {token}' -d {shlex.quote(b)}" for b in bodies]
    arguments = [shlex.split(each.replace("\\\n", "").replace("${AIPROXY_API_KEY}", token)) for each in commands]

    curls = [subprocess.Popen([*each, "-sf", "--noproxy", "*"], stdout=subprocess.PIPE) for each in arguments]
    text, stream, turns, schema, tools, image = (curl.communicate(timeout=60)[0].decode() for curl in curls)

    def parts(answer):
        return json.loads(answer)["candidates"][0]["content"]["parts"]

    assert [curl.returncode for curl in curls] == [0] * 6
    assert all(parts(answer)[0]["text"] for answer in (text, turns, image))
    assert json.loads(stream.split("data: ")[-1])["candidates"][0]["finishReason"] == "STOP"
    assert set(json.loads(parts(schema)[0]["text"])) == {"service", "summary"}
    assert parts(tools)[0]["functionCall"]["name"] == "lookup_order"
