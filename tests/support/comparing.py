"""A comparison driven over HTTP, as its page does."""

import json
import re
import threading

from tests.support.upstream import chunk, error
from tests.support.workbench import text_of


class Comparison:
    def __init__(self, bench):
        self.bench = bench

    @classmethod
    def of(cls, bench, **lanes):
        """Each lane's letter, with the fields that set it apart."""
        comparison = cls(bench)
        comparison.save()
        for letter in lanes:
            if letter != "A":
                assert bench.post("/compare/add/").status_code == 204
            bench.position["lane"] = "A"
        for letter, fields in reversed(lanes.items()):
            comparison.choose(letter)
            comparison.save(**fields)
        return comparison

    def save(self, **fields):
        self.bench.form |= fields
        return self.bench.post("/draft/", changed=list(self.bench.form))

    def choose(self, letter):
        self.bench.form = self.bench.post("/compare/choose/", letter=letter).json()
        self.bench.position |= {"lane": letter, "tip": self.tips().get(letter, "")}

    def board(self):
        return self.bench.post("/compare/").raise_for_status().text

    def tips(self):
        return {letter: int(tip) for letter, tip in re.findall(r'data-lane="(\w)" data-tip="(\d+)"', self.board())}

    def send(self, prompt, **fields):
        return self.bench.post("/compare/round/", prompt=prompt, **fields)

    def ask(self, prompt, **fields):
        """Each lane's reply, once it has ended."""
        response = self.send(prompt, **fields)
        assert response.status_code == 200, text_of(response.text)
        return {letter: self.bench.ended(tip) for letter, tip in self.tips().items()}


class ByModel(list):
    """Lanes ask at once and in any order, so each model gets its own answers: a text, an HTTP status, or steps."""

    def __init__(self, upstream, **answers):
        self._answers, self._own = answers, threading.local()
        upstream.asked = upstream.answers = self

    def append(self, asked):
        super().append(asked)
        self._own.model = _model_of(asked)

    def get(self, timeout):
        answer = self._answers[self._own.model].pop(0)
        if isinstance(answer, int):
            return answer, "application/json", [json.dumps(error(answer, "No such model")).encode()]
        return 200, "text/event-stream", [chunk(answer, finish="STOP")] if isinstance(answer, str) else answer

    def last_body(self, model):
        return [asked.body for asked in self if _model_of(asked) == model][-1]

    def history(self, model):
        return [content["parts"][0].get("text") for content in self.last_body(model)["contents"]]


def _model_of(asked):
    return re.search(r"/models/(\w+)", asked.path)[1]
