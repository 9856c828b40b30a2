import pytest
from django.urls import reverse

from playground.datasets.models import Dataset
from playground.files.models import Attachment
from playground.runs.models import Run
from tests.access.world import PRIVATE_WORD, World


@pytest.fixture
def world(db, client, monkeypatch, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    made = World("https://upstream.test", monkeypatch)
    client.force_login(made.people["viewer"])
    return made


def proposed(client, turn_id):
    return dict(client.get(reverse("datasets:add_turn", args=[turn_id])).context["proposal"]["values"])


def add(client, world, cells, dataset=""):
    entries = [{"column": column, "value": value} for column, value in cells.items()]
    command = {"dataset": dataset, "name": "Cases", "cells": entries}
    return client.post(reverse("datasets:add_turn", args=[world.run.pk]), command, content_type="application/json")


def test_a_prompt_and_its_reply_propose_the_same_row(client, world):
    cells = {"input": PRIVATE_WORD, "file": {"file": str(world.picture.pk)}, "expected": PRIVATE_WORD}
    assert proposed(client, world.run.pk) == proposed(client, world.run.turn.parent_id) == cells


def test_variables_take_the_place_of_the_prompt(client, world):
    Run.objects.filter(pk=world.run.pk).update(settings=world.run.settings | {"variables": {"city": "007"}})
    assert proposed(client, world.run.pk) == {"city": "007", "expected": PRIVATE_WORD}


def test_the_dataset_gets_its_own_copy_of_a_file(client, world):
    add(client, world, proposed(client, world.run.pk))
    dataset = Dataset.objects.get()
    add(client, world, {"notes": "new", "input": "second"}, str(dataset.pk))
    first, second = dataset.rows.values_list("cells", flat=True)
    copy = Attachment.objects.exclude(pk=world.picture.pk).get()
    assert (copy.owner, copy.digest) == (world.people["viewer"], world.picture.digest)
    assert first == [PRIVATE_WORD, {"file": str(copy.pk)}, PRIVATE_WORD, ""]
    assert second == ["second", "", "", "new"]


def test_another_file_or_a_dataset_that_is_only_readable_is_refused(client, world):
    assert add(client, world, {"file": {"file": str(world.unsent_picture.pk)}}).status_code == 400
    theirs = Dataset.objects.create(owner=world.owner, team=world.team, name="Theirs", columns=["input"])
    assert add(client, world, {"input": "x"}, str(theirs.pk)).status_code == 422
    assert not theirs.rows.exists()
