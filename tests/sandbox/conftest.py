import json
from dataclasses import dataclass
from functools import cached_property

import aiohttp
import pytest
from google import genai
from google.genai import types

from playground.sandbox import Sandbox

KEY = "sandbox-test-key"
MODEL = "gemini-3.5-flash"


@dataclass
class Answer:
    status: int
    raw: str

    @cached_property
    def events(self):
        if not self.raw.startswith("data: "):
            return [json.loads(self.raw)] if self.raw else []
        return [json.loads(frame.removeprefix("data: ")) for frame in self.raw.split("\r\n\r\n") if frame]

    @cached_property
    def last(self):
        return self.events[-1]

    @cached_property
    def candidate(self):
        return self.last["candidates"][0]

    @cached_property
    def parts(self):
        candidates = [candidate for event in self.events for candidate in event.get("candidates", [])]
        return [part for candidate in candidates for part in candidate["content"].get("parts", [])]

    @cached_property
    def chunks(self):
        return [part["text"] for part in self.parts if part.get("text") and not part.get("thought")]

    @cached_property
    def text(self):
        return "".join(self.chunks)

    @cached_property
    def usage(self):
        return self.last["usageMetadata"]

    @cached_property
    def error(self):
        return self.last["error"]


@dataclass
class Caller:
    """Speaks to the sandbox in plain HTTP, with none of the product's own client code."""

    session: aiohttp.ClientSession
    url: str
    key: str = KEY

    async def request(self, method, path, headers=None, **options):
        headers = {"x-goog-api-key": KEY} if headers is None else headers
        async with self.session.request(method, self.url + path, headers=headers, **options) as response:
            return Answer(response.status, await response.text())

    async def send(self, body, model=MODEL, stream=True):
        method = "streamGenerateContent?alt=sse" if stream else "generateContent"
        return await self.request("POST", f"/v1beta/models/{model}:{method}", json=body)

    async def ask(self, text="Hello", directive="", *, model=MODEL, stream=True, extra=None, **config):
        contents = [{"role": "user", "parts": [{"text": f"{text} [sandbox: rate=0 {directive}]"}]}]
        return await self.send({"contents": contents, "generationConfig": config, **(extra or {})}, model, stream)


@pytest.fixture
async def running_sandbox():
    sandbox = Sandbox(key=KEY)
    yield sandbox, await sandbox.start(port=0)
    await sandbox.stop()


@pytest.fixture
async def api(running_sandbox):
    async with aiohttp.ClientSession() as session:
        yield Caller(session, running_sandbox[1])


class Asker:
    """Speaks to the sandbox through Google's SDK."""

    def __init__(self, client):
        self.client = client

    async def whole(self, text, directive="", model=MODEL, **config):
        contents = f"{text} [sandbox: rate=0 {directive}]"
        return await self.client.models.generate_content(model=model, contents=contents, config=config)

    async def chunks(self, text, directive="", model=MODEL, **config):
        contents = f"{text} [sandbox: rate=0 {directive}]"
        stream = await self.client.models.generate_content_stream(model=model, contents=contents, config=config)
        return [chunk async for chunk in stream]


@pytest.fixture
async def google(api):
    options = types.HttpOptions(base_url=api.url)
    async with genai.Client(vertexai=False, api_key=api.key, http_options=options).aio as client:
        yield Asker(client)
