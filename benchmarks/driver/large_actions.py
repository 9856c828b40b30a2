"""What a user does with large inputs. Each generator prepares, yields an action to be measured, and goes on."""

import json
import random
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from io import BytesIO
from typing import Any
from uuid import UUID

import httpx

from benchmarks.driver import large_inputs
from tests.support.links import Shared
from tests.support.upstream import Upstream, chunk

Actions = Iterator[tuple[str, Callable[[], object]]]

CHUNK_CHARACTERS = 200


@dataclass(frozen=True)
class Actor:
    bench: Any
    """A `Workbench` with the connections Fake, which is `upstream`, and Spare, a sandbox."""
    upstream: Upstream
    chance: random.Random

    def get(self, path: str, expected: str = "") -> httpx.Response:
        return _checked(self.bench.http.get(path, headers={"HX-Request": ""}), expected)

    def post(self, path: str, expected: str = "", **content: Any) -> httpx.Response:
        return _checked(self.bench.http.post(path, follow_redirects=True, **content), expected)

    def run(self, prompt: str, **fields: object) -> None:
        """Press Run, and follow the reply on the socket until it is complete."""
        run_id = self.bench.start(prompt, **fields)
        with self.bench.socket() as socket:
            socket.send(json.dumps({"watch": run_id}))
            while not re.search(r'<article [^>]*data-status=\\"(?!running)', push := socket.recv(120)):
                if push.startswith(('{"behind"', '{"ended"')):
                    socket.send(json.dumps({"watch": run_id}))
        if 'data-status=\\"complete' not in push:
            raise RuntimeError(f"The reply did not complete: {push[:2000]}")


def _checked(response: httpx.Response, expected: str) -> httpx.Response:
    if response.status_code != 200 or expected.encode() not in response.content:
        raise RuntimeError(f"{response.url} gave {response.status_code}, or lacks {expected!r}: {response.text[:500]}")
    return response


def conversation(actor: Actor, turns: int) -> Actions:
    bench, file = actor.bench, large_inputs.studio_prompt(actor.chance, turns)
    yield "import", lambda: actor.post("/import/", files={"uploads": ("Long chat", file)})
    yield "index for search", lambda: actor.get("/search/?q=the", "<mark>")
    [(id, first, tip)] = bench.server.sql(
        "SELECT c.id, min(t.id), max(t.id) FROM conversations_conversation c JOIN runs_turn t USING (thread_id)"
        " GROUP BY c.id ORDER BY 2 DESC LIMIT 1"
    )
    bench.choose("Spare").position = {"conversation": str(UUID(id)), "tip": str(tip)}
    yield "open", lambda: actor.get(bench.url, "data-run")
    yield "run", lambda: actor.run("Go on. [sandbox: chunks=10 rate=0]")
    tip = bench.position["tip"]
    yield "inspect", lambda: actor.get(f"/runs/{tip}/request/", "contents")
    yield "get code", lambda: actor.get(f"/runs/{tip}/code/?language=python", "genai")
    link = Shared(bench).path
    yield "link's page", lambda: actor.get(link, "Go on.")
    yield "HTML file", lambda: actor.get(f"{link}download", "Go on.")
    yield "Present", lambda: actor.get(f"{bench.url}present/")
    yield "export", lambda: actor.get(f"/conversations/{UUID(id)}/export/json/")
    yield "export Markdown", lambda: actor.get(f"/conversations/{UUID(id)}/export/markdown/", "Go on.")
    yield "fork", lambda: actor.post(f"/conversations/{UUID(id)}/fork/", "data-run")
    yield "edit turn 3", lambda: _checked(bench.post(f"/turns/{first + 2}/save/", passages="Edited."), "data-run")
    yield "tree", lambda: actor.get(f"/turns/{tip}/tree/", "Edited.")
    # Leaves the copies indexed, so that the server does not do it during a later action.
    actor.get("/search/?q=the")


def prompt(actor: Actor, kilobytes: int) -> Actions:
    text = large_inputs.long_text(actor.chance, kilobytes * 1000)
    actor.bench.choose("Spare").start_over()
    yield "run", lambda: actor.run(f"{text} [sandbox: chunks=10 rate=0]")
    yield "open", lambda: actor.get(actor.bench.url, "data-run")


def images(actor: Actor, count: int) -> Actions:
    bench, photos = actor.bench, large_inputs.photos(actor.chance, count)
    ids: list[str] = []
    bench.choose("Spare").start_over()
    yield "upload", lambda: ids.extend(bench.upload("photo.jpg", photo) for photo in photos)
    yield "thumbnails", lambda: [actor.get(f"/files/{id}/thumbnail/") for id in ids]
    yield "run", lambda: actor.run("Describe them. [sandbox: chunks=10 rate=0]", attachments=ids)
    link = Shared(bench).path
    yield "HTML file", lambda: actor.get(f"{link}download", "data:image")


def table(actor: Actor, rows: int) -> Actions:
    text = large_inputs.markdown_table(actor.chance, rows)
    chunks = [chunk(text[at : at + CHUNK_CHARACTERS]) for at in range(0, len(text), CHUNK_CHARACTERS)]
    actor.upstream.stream(*chunks, chunk("", finish="STOP"))
    actor.bench.choose("Fake").start_over()
    yield "run", lambda: actor.run("List them.")
    yield "open", lambda: actor.get(actor.bench.url, f"<td>{rows - 1}</td>")


def folder(actor: Actor, conversations: int) -> Actions:
    file = large_inputs.studio_folder(actor.chance, conversations, turns=4)
    last = f"Chat {conversations - 1}"
    yield "import", lambda: actor.post("/import/", last, files={"uploads": ("Google AI Studio.zip", file)})
    yield "index for search", lambda: actor.get("/search/?q=the", "<mark>")


def collection(actor: Actor, conversations: int) -> Actions:
    """They are stored already."""

    def export() -> None:
        names = zipfile.ZipFile(BytesIO(actor.get("/export/json/").content)).namelist()
        if len(names) <= conversations:
            raise RuntimeError(f"The export holds only {len(names)} files.")

    yield "list", lambda: actor.get("/", "data-thread")
    yield "export all", export


def dataset(actor: Actor, rows: int) -> Actions:
    file = large_inputs.csv_file(actor.chance, rows)
    pages: list[httpx.Response] = []
    yield "upload", lambda: pages.append(actor.post("/datasets/upload/", f"{rows:,}", files={"file": ("a.csv", file)}))
    yield "save", lambda: pages.append(actor.post(pages[0].url.path, f"Added {rows:,}", data={"save": ""}))
    grid = pages[1].url.path
    yield "grid", lambda: actor.get(grid, "question")
    yield "add a column", lambda: actor.post(f"{grid}columns/add/", "remark", json={"name": "remark"})
    yield "download", lambda: actor.get(f"{grid}csv/", "remark")
