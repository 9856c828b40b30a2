from decimal import Decimal

import pytest
from django.db import connection as database
from django.test.utils import CaptureQueriesContext

from playground.connections.models import Connection
from playground.evaluations.engine.requests import messages_for
from playground.evaluations.models import Evaluation
from playground.gemini.prompts import prompt_text
from playground.gemini.settings import Settings
from playground.gemini.variables import filled
from tests.support.evaluation_form import TRIAGE, FormPage, save_dataset, save_version
from tests.support.team_fixtures import editor, team, viewer  # noqa: F401

PRICES = {"input_price": "1", "output_price": "10", "thinks": False}


@pytest.fixture
def connection(client, owner):
    client.force_login(owner)
    edited = {"priced": PRICES}
    return Connection.objects.create(owner=owner, name="Mine", base_url="http://127.0.0.1:9", edited_models=edited)


@pytest.fixture
def version(owner, connection):
    return save_version(owner, model="priced")


@pytest.fixture
def form(client, owner, version):
    save_dataset(owner)
    return FormPage(client)


def test_the_simple_case_needs_only_start_and_a_double_click_starts_one(form):
    first, second = form.start(), form.start()
    evaluation = Evaluation.objects.get()
    assert first.url == second.url == evaluation.get_absolute_url()
    assert (evaluation.name, evaluation.mapping, evaluation.team) == ("Triage on Tickets", {"ticket": 0}, None)
    assert evaluation.checks == [{"kind": "equals", "column": "Expected"}]
    assert (evaluation.is_active, evaluation.cell_count) == (True, 2)
    form.start(repeats="2")
    assert Evaluation.objects.count() == 2


def test_proposals_follow_the_version_but_spare_what_was_changed_or_removed(form, owner, version):
    structured = save_version(owner, prompt=version.prompt, response_type="application/json", schema=TRIAGE)
    form.change_last("variant", version=structured.pk)
    field = {"kind": "field", "path": "queue", "column": "Expected"}
    assert form.checks() == [{"kind": "schema"}, field]
    form.change_last("check", path="why").change_last("variant", version=version.pk)
    assert form.checks() == [field | {"path": "why"}, {"kind": "equals", "column": "Expected"}]
    form.change(f"remove check {form.form.checks[1].key}").change()
    assert form.checks() == [field | {"path": "why"}]


def test_labels_say_what_differs_among_at_most_four_variants(form, owner, version):
    form.change("add variant").change_last("variant", temperature="0")
    assert [line.label for line in form.estimate.lines] == ["Temperature not set", "Temperature 0"]
    save_version(owner, prompt=version.prompt, model="priced")
    form.change_last("variant", temperature="").change("add variant").change("add variant").change("add variant")
    form.change(f"promote {form.form.variants[2].key}").start()
    labels = [variant.label for variant in Evaluation.objects.get().variants.all()]
    assert labels == ["Triage v2", "Triage v1", "Triage v1 (2)", "Triage v2 (2)"]


def test_the_estimate_counts_the_judge_and_says_when_a_price_is_unknown(form):
    form.change("add variant", repeats="3")
    [line, _] = form.estimate.lines
    assert form.estimate.cost == 12 * Decimal(line.usage.input + 300 * 10) / 10**6
    form.change("add check").change_last("check", kind="rubric").change_last("check", rubric="Kind", model="mystery")
    assert (form.estimate.calls, form.estimate.judge_calls) == (24, 12)
    assert "plus an unknown cost" in form.html
    assert "No price is known for mystery" in form.html


@pytest.mark.parametrize(
    ("typed", "field", "message"),
    [
        ({"kind": "regex", "pattern": "a(?=b)"}, "pattern", "Lookahead"),
        ({"kind": "regex", "pattern": "(?<!a)b"}, "pattern", "Lookahead"),
        ({"kind": "regex", "pattern": r"(a)\1"}, "pattern", "earlier group"),
        ({"kind": "regex", "pattern": "(a"}, "pattern", "no partner"),
        ({"kind": "regex", "pattern": r"\bcafé\b"}, "pattern", "A to Z"),
        ({"kind": "regex", "pattern": "(a{999}){999}"}, "pattern", "repeats too much"),
        ({"kind": "regex", "pattern": "*a"}, "pattern", "not a regular expression"),
        ({"kind": "field", "path": "a..b"}, "path", "Write a path"),
        ({"kind": "cost", "limit": "0"}, "limit", "above 0"),
        ({"kind": "latency", "limit": ""}, "limit", "Type a limit"),
        ({"kind": "contains", "column": "", "text": " "}, "text", "Type what to expect"),
        ({"kind": "rubric", "rubric": "Says {{town}}"}, "rubric", "no column called “town”"),
        ({"kind": "schema"}, "kind", "Triage v1 has no schema"),
    ],
)
def test_a_bad_check_is_explained_beside_its_field_and_nothing_is_lost(form, typed, field, message):
    sent = form.change_last("check", **typed).values | {"name": "Mine", "cap": "$0,5"}
    assert form.start(**sent).status_code == 422
    assert message in form.form.checks[0].errors[field][0]
    del sent["was_refused"]
    assert sent.items() <= form.values.items()
    assert not Evaluation.objects.exists()


def test_it_does_not_start_with_an_unmapped_variable_no_rows_or_no_check(client, owner, version):
    form = FormPage(client, dataset=save_dataset(owner, ["Body", "Notes"], []).pk)
    assert form.start().status_code == 422
    assert set(form.form.errors) == {"column-ticket", "dataset"}
    form.change(dataset=save_dataset(owner, ["Body", "Notes"]).pk, **{"column-ticket": "Body"})
    assert form.start().status_code == 422
    assert "Add at least one check" in form.html
    assert form.change("add check").change_last("check", text="a").start().status_code == 302


def test_a_prompt_without_variables_takes_a_column_as_its_final_turn(client, owner, connection):
    save_version(owner, "A saved question", variables={}, system_instruction="Keep {{this}}")
    save_dataset(owner)
    FormPage(client).start()
    evaluation = Evaluation.objects.get()
    variant, case = evaluation.variants.get(), evaluation.cases.get(position=1)
    settings, [message] = filled(Settings(**variant.settings), messages_for(variant, case))
    assert (settings.system_instruction, prompt_text(message.content)) == ("Keep {{this}}", "It crashes")


def test_like_repeats_a_teams_evaluation_without_its_makers_connection(client, form, version, connection, team, editor):  # noqa: F811
    for thing in (version.prompt, form.form.chosen_dataset):
        thing.team = team
        thing.save()
    form.change_last("variant", temperature="0").change("add check").change_last("check", kind="rubric", rubric="Kind")
    form.start(team=team.pk, cap="2.5", repeats="2")
    first = Evaluation.objects.get()
    own = Connection.objects.create(owner=editor, name="Hers", base_url="http://127.0.0.1:9")
    client.force_login(editor)
    again = FormPage(client, like=first.pk)
    assert str(connection.pk) not in again.html
    again.start()
    second = Evaluation.objects.exclude(pk=first.pk).get()
    assert (second.team, second.cap, second.repeats) == (team, Decimal("2.5"), 2)
    assert second.checks == [first.checks[0], first.checks[1] | {"connection": str(own.pk)}]
    assert second.variants.get().settings == first.variants.get().settings


def test_an_outsider_can_use_nothing_of_anothers(client, form, outsider, team):  # noqa: F811
    form.start()
    client.force_login(outsider)
    for like in (Evaluation.objects.get().pk, "nonsense"):
        assert client.get("/evaluations/new/", {"like": like}).status_code == 404
    assert form.start(team=team.pk).status_code == 422
    assert set(form.form.errors) == {"dataset", "team"}
    assert set(form.form.variants[0].errors) == {"version", "connection"}
    assert "Triage" not in form.html
    assert "Upload or type a dataset" in client.get("/evaluations/").content.decode()


def test_the_list_shows_progress_in_a_fixed_number_of_queries(client, form, django_assert_num_queries):
    form.start()
    Evaluation.objects.get().cells.filter(case__position=0).update(state="passed")
    with CaptureQueriesContext(database) as queries:
        assert "1 of 2" in client.get("/evaluations/").content.decode()
    count = len(queries)
    form.start(name="Another")
    with django_assert_num_queries(count):
        client.get("/evaluations/")
