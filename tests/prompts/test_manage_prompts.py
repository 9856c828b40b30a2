import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from playground.audit.models import Entry
from playground.prompts.models import Prompt
from playground.teams.models import Team
from tests.support.library import conversation_with, save


@pytest.fixture
def team(owner, outsider):
    team = Team.objects.create(name="Support")
    team.memberships.create(user=owner, role="editor")
    team.memberships.create(user=outsider, role="owner")
    return team


@pytest.fixture
def lead(outsider):
    client = Client()
    client.force_login(outsider)
    return client


def test_a_diff_shows_words_paths_and_settings(ada, owner):
    def lane(kind, *turns):
        schema = f'{{"type": "object", "properties": {{"id": {{"type": "{kind}"}}}}}}'
        return conversation_with(owner, *turns) | {
            "response_type": "application/json",
            "schema": schema,
            "prompt": "Go",
        }

    kept = ("Kept", [{"text": "Also kept"}])
    first = save(ada, system_instruction="Be <b>brief</b>", **lane("string", *kept))
    save(
        ada,
        first.prompt,
        system_instruction="Be <b>kind</b>",
        temperature="0.2",
        **lane("integer", "New", [{"text": "Yes"}], *kept),
    )
    page = ada.get(f"/prompts/{first.prompt_id}/diff/").text
    for shown in (
        "&gt;<del>brief</del><ins>kind</ins>",
        "$.properties.id.type",
        "Temperature",
        "<ins>0.2</ins>",
        "<ins>New</ins>",
    ):
        assert shown in page
    assert "Also kept" not in page
    assert ada.get(f"/prompts/{first.prompt_id}/diff/?before=1&after={10**30}").status_code == 404


def test_restoring_adds_a_version_and_keeps_the_others(ada, notes):
    first = save(ada, prompt="One", attachments=[notes.pk])
    save(ada, first.prompt, prompt="Two")
    for _click in range(2):
        ada.post(f"/prompts/versions/{first.pk}/restore/")
    one, _two, three = first.prompt.versions.order_by("number")
    assert (three.turns, three.files(), three.note) == (one.turns, one.files(), "Restored from v1")


def test_a_teams_prompt_and_files_stay_with_it_when_the_maker_leaves(ada, lead, owner, team, notes):
    version = save(ada, prompt="Hi", attachments=[notes.pk])
    file_url, url = version.files()[0].get_absolute_url(), version.prompt.get_absolute_url()
    assert lead.head(file_url).status_code == 404
    ada.post(f"{url}move/", {"team": team.pk})
    team.memberships.filter(user=owner).delete()
    assert lead.head(file_url).status_code == 200
    assert ada.get(url).status_code == ada.post(f"{url}delete/").status_code == 404
    lead.post(f"{url}move/", {"team": ""})
    assert (lead.get(url).status_code, ada.get(url).status_code) == (200, 404)
    assert list(Entry.objects.order_by("pk").values_list("action", flat=True)) == ["prompt.added", "prompt.taken_away"]


def test_a_rename_is_refused_beside_its_field_if_the_name_is_taken(ada):
    save(ada, name="Taken", prompt="Hi")
    url = f"/prompts/{save(ada, prompt='Hi').prompt_id}/rename/"
    assert "already a prompt named" in ada.post(url, {"name": "taken"}).text
    assert '<h1 class="grow one-line">Free' in ada.post(url, {"name": "Free"}, follow=True).text


def test_the_list_is_searched_and_paged_with_a_fixed_number_of_queries(ada, owner, team):
    assert "no saved prompt yet" in ada.get("/prompts/").text
    counts = []
    for size in (1, 40):
        Prompt.objects.bulk_create(Prompt(owner=owner, team=team, name=f"Triage {n}") for n in range(size))
        with CaptureQueriesContext(connection) as queries:
            page = ada.get("/prompts/?q=TRIAGE").text
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert "?q=TRIAGE&amp;page=2" in page
    assert "No prompt has" in ada.get("/prompts/?q=%25").text


def test_a_version_is_shown_in_full(ada, owner, notes):
    position = conversation_with(owner, "An example", [{"text": "<b>Its answer</b>"}])
    fields = {"system_instruction": "Be brief", "variables": {"items": "A sample"}, "stop_sequences": "END"}
    page = ada.get(save(ada, prompt="{{items}}?", attachments=[notes.pk], **fields, **position).get_absolute_url()).text
    for shown in ("Be brief", "An example", "&lt;b&gt;Its answer", "{{items}}?", "notes.txt", "A sample", "END"):
        assert shown in page
