"""A team's dataset, and the requests that its grid makes."""

import json

import pytest
from django.core.files.base import ContentFile
from django.urls import reverse

from playground.datasets.models import Dataset
from playground.datasets.rows import append_rows
from tests.support.files import image


class Grid:
    def __init__(self, client, dataset):
        self.client, self.dataset = client, dataset
        self.ids = list(dataset.rows.values_list("pk", flat=True))

    def url(self, route):
        return reverse(f"datasets:{route}", args=[self.dataset.pk])

    def post(self, route, **command):
        return self.client.post(self.url(route), command, content_type="application/json").json()

    def type(self, row, column, was, value):
        change = {"row": self.ids[row], "column": column, "was": was, "value": value}
        return self.post("save_cells", changes=[change])["outcomes"][0]

    def put_file(self, row, column, was, content=None):
        change = json.dumps({"row": self.ids[row], "column": column, "was": was, "name": "cat.png"})
        file = ContentFile(image() if content is None else content, "upload")
        fields = {"dataset": self.dataset.pk, "change": change, "file": file}
        return self.client.post(reverse("datasets:save_file"), fields).json()

    @property
    def cells(self):
        return list(self.dataset.rows.values_list("cells", flat=True))


@pytest.fixture
def grid(client, owner, team, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    dataset = Dataset.objects.create(owner=owner, team=team, name="Tickets", columns=["input", "expected"])
    append_rows(dataset, [["a", "b"], ["c"]])
    client.force_login(owner)
    return Grid(client, dataset)
