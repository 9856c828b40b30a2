"""The evaluation form, filled in and sent as a browser would."""

from html.parser import HTMLParser

from playground.datasets.models import Dataset
from playground.datasets.rows import append_rows
from playground.prompts.models import Prompt

TRIAGE = {"type": "object", "properties": {"queue": {"enum": ["billing", "bug"]}, "why": {"type": "string"}}}


def save_version(owner, text="Sort: {{ticket}}", prompt=None, **settings):
    prompt = prompt or Prompt.objects.create(owner=owner, name="Triage")
    settings = {"model": "gemini-3.5-flash", "variables": {"ticket": ""}} | settings
    turns = [{"role": "user", "parts": [{"text": text}]}]
    return prompt.versions.create(number=prompt.versions.count() + 1, author=owner, settings=settings, turns=turns)


def save_dataset(owner, columns=("Ticket", "Expected"), rows=(("Charged twice", "billing"), ("It crashes", "bug"))):
    dataset = Dataset.objects.create(owner=owner, name="Tickets", columns=list(columns))
    append_rows(dataset, rows)
    return dataset


class _Values(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.values, self.select, self.textarea = {}, None, None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        name = attributes.get("name")
        if tag == "input" and (attributes.get("type") != "checkbox" or "checked" in attributes):
            self.values[name] = attributes.get("value", "on" if "checked" in attributes else "")
        elif tag == "select":
            self.select = name
        elif tag == "option" and self.select and (self.select not in self.values or "selected" in attributes):
            self.values[self.select] = attributes["value"]
        elif tag == "textarea":
            self.textarea = name

    def handle_data(self, data):
        if self.textarea:
            self.values[self.textarea] = data.removeprefix("\n")

    def handle_endtag(self, tag):
        self.select, self.textarea = (None if tag == "select" else self.select), None


class FormPage:
    def __init__(self, client, **query):
        self.client = client
        self._show(client.get("/evaluations/new/", query))

    def _show(self, response):
        self.form, self.estimate = response.context["form"], response.context["estimate"]
        self.html = response.content.decode()
        self.values = _Values(self.html).values
        return self

    def change(self, action="", **values):
        return self._show(self.client.post("/evaluations/new/redraw/", self.values | values | {"action": action}))

    def change_last(self, part, **values):
        key = self.values[f"{part}s"].split()[-1]
        return self.change(**{f"{part}-{key}-{name}": value for name, value in values.items()})

    def start(self, **values):
        response = self.client.post("/evaluations/new/", self.values | values)
        if response.status_code == 422:
            self._show(response)
        return response

    def checks(self):
        return [check.as_check() for check in self.form.checks]
