import os

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from playwright.sync_api import expect

from playground.core import limits
from playground.datasets.models import Dataset
from playground.datasets.rows import append_rows
from playground.datasets.upload.waiting import purge_uploads
from playground.prompts.models import Prompt, Version

SAVE = {"save": ""}


@pytest.fixture
def upload(client, owner, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    client.force_login(owner)

    def send(text, query=None):
        file = SimpleUploadedFile("Cases.csv", text.encode())
        return client.post(reverse("datasets:upload", query=query), {"file": file}).url

    return send


@pytest.fixture
def dataset(owner):
    dataset = Dataset.objects.create(owner=owner, name="Pets", columns=["pet_name", "age"])
    append_rows(dataset, [["Rex", "3"]])
    return dataset


def content(dataset):
    dataset.refresh_from_db()
    return [dataset.columns, *(row.cells for row in dataset.rows.all())]


def test_an_upload_is_saved_once_and_only_when_asked(client, upload, tmp_path):
    url = upload("id;q\n007; <b>x\n")
    assert " &lt;b&gt;x" in client.post(url).text
    assert not Dataset.objects.exists()
    assert [client.post(url, SAVE).status_code for _ in range(2)] == [302, 404]
    assert content(Dataset.objects.get(name="Cases")) == [["id", "q"], ["007", " <b>x"]]
    assert list(tmp_path.glob("*/*")) == []


@pytest.mark.parametrize(
    ("text", "table"),
    [
        ("kind,Pet Name\ncat,Tom\n", [["pet_name", "age", "kind"], ["Rex", "3", ""], ["Tom", "", "cat"]]),
        ("Pet Name,pet_name\na,b\n", [["pet_name", "age", "Pet Name"], ["Rex", "3", ""], ["b", "", "a"]]),
        ("Tom,1\nAl,2\n", [["pet_name", "age"], ["Rex", "3"], ["Tom", "1"], ["Al", "2"]]),
    ],
)
def test_appended_columns_go_by_name_or_else_by_position(client, upload, dataset, text, table):
    client.post(upload(text), SAVE | {"dataset": dataset.pk})
    assert content(dataset) == table


def test_an_append_past_the_limit_changes_nothing_and_keeps_the_upload(client, upload, dataset, monkeypatch):
    monkeypatch.setattr(limits, "DATASET_ROWS", 2)
    url = upload("kind\ncat\ndog\n")
    assert "Nothing was saved" in client.post(url, SAVE | {"dataset": dataset.pk}).text
    assert content(dataset) == [["pet_name", "age"], ["Rex", "3"]]
    assert client.post(url, SAVE).status_code == 302


def test_someone_elses_dataset_is_not_appended_to(client, upload, dataset, outsider):
    client.force_login(outsider)
    response = client.post(upload("age\n1\n"), SAVE | {"dataset": dataset.pk})
    assert list(response.context["target"].errors) == ["dataset"]
    assert "pet_name" not in response.text
    assert Dataset.objects.get().row_count == 1


def test_the_preview_matches_variables_to_columns(client, upload, owner):
    prompt = Prompt.objects.create(owner=owner, name="Triage")
    version = Version.objects.create(prompt=prompt, number=1, settings={"variables": {"pet_name": "", "tone": ""}})
    response = client.get(upload("Pet Name,age\nTom,1\n", {"version": version.pk}))
    assert response.context["variables"] == [("pet_name", "Pet Name"), ("tone", None)]


def test_uploads_do_not_pile_up_or_stay(client, upload, tmp_path):
    urls = [upload("q\nx\n") for _ in range(limits.DATASET_UPLOADS_WAITING + 1)]
    purge_uploads()
    files = list(tmp_path.glob("*/*"))
    assert len(files) == limits.DATASET_UPLOADS_WAITING
    for file in files:
        os.utime(file, (0, 0))
    assert client.get(urls[-1]).status_code == 404
    purge_uploads()
    assert list(tmp_path.glob("*/*")) == []


def test_only_its_sender_discards_an_upload(client, upload, owner, outsider):
    url = upload("q\nx\n")
    for user, status in [(outsider, 200), (owner, 404)]:
        client.force_login(user)
        client.post(f"{url}discard/")
        client.force_login(owner)
        assert client.get(url).status_code == status


def test_the_preview_follows_corrections_and_they_are_saved(page, server):
    page.goto(server.url + reverse("datasets:upload"))
    file = {"name": "cities.csv", "mimeType": "text/csv", "buffer": "город;2023\r\nРим;007\r\n".encode("cp1251")}
    page.get_by_label("File").set_input_files(file)
    page.get_by_role("button", name="Preview").click()
    page.get_by_label("Encoding").select_option("cp1251")
    expect(page.get_by_role("cell", name="город")).to_be_visible()
    page.get_by_label("Header row").fill("1")
    page.keyboard.press("Tab")
    expect(page.get_by_role("columnheader", name="город")).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Save the rows").click()
    expect(page.get_by_text("Added 1 row.")).to_be_visible()
