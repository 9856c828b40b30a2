from decimal import Decimal

import pytest
from asgiref.sync import async_to_sync
from django.urls import reverse
from django.utils import timezone

from playground.connections.catalog import model_choices, model_facts, needs_refresh, refresh_models
from playground.connections.models import Connection
from playground.gemini.errors import Kind
from playground.gemini.facts import BudgetRange, built_in_models

FLASH = "gemini-3.5-flash"
refresh = async_to_sync(refresh_models)


@pytest.fixture
def connection(client, connect, administrator):
    client.force_login(administrator)
    return connect(administrator)


def ids(connection):
    connection.refresh_from_db()
    return [facts.id for facts in model_choices(connection)]


def submit(client, connection, model_id, **changes):
    """Post the model's form as it was shown, with some changes."""
    url = reverse("connections:edit_model", args=[connection.pk], query={"model": model_id})
    shown = {field.name: field.value() for field in client.get(url).context["form"]}
    response = client.post(url, {name: value for name, value in shown.items() if value is not None} | changes)
    connection.refresh_from_db()
    return response


def test_the_list_replaces_the_built_in_choices_and_overlays_their_facts(
    connection, upstream, django_assert_num_queries
):
    assert needs_refresh(connection)
    upstream.answer("", {"models": [{"name": "models/tiny"}, {"name": f"models/{FLASH}", "outputTokenLimit": 99}]})
    assert refresh(connection) is None
    assert ids(connection) == [FLASH, "tiny"]
    with django_assert_num_queries(0):
        facts = model_facts(connection, f" models/{FLASH}")
        assert (facts.output_token_limit, facts.output_price, needs_refresh(connection)) == (99, 9, False)
        assert not model_facts(connection, "never-heard-of").known
    connection.list_due_at = timezone.now()
    assert needs_refresh(connection)


def test_without_a_list_the_built_in_models_are_offered(connection):
    assert refresh(connection) is None
    assert ids(connection) == list(built_in_models())
    assert not needs_refresh(connection)


def test_a_failure_is_remembered_and_keeps_the_last_list(client, connect, administrator, upstream):
    connection = connect(administrator, listed_models={"a": {}}, listed_at=timezone.now())
    upstream.answer("", "down", 503)
    assert refresh(connection).kind == Kind.BUSY
    assert ids(connection) == ["a"]
    assert not needs_refresh(connection)
    client.force_login(administrator)
    assert "busy or failing" in client.get(reverse("connections:models", args=[connection.pk])).text


def test_a_list_from_the_former_address_is_not_stored(connection, upstream):
    upstream.answer("", {"models": [{"name": "former"}]})
    Connection.objects.update(base_url="https://moved.test")
    refresh(connection)
    assert "former" not in ids(connection)


def test_refreshing_shows_the_upstreams_names_as_text(client, connection, upstream):
    upstream.answer("", {"models": [{"name": "<script>x"}]})
    page = client.post(reverse("connections:refresh_models", args=[connection.pk])).text
    assert "&lt;script&gt;x" in page
    assert "<script>" not in page


@pytest.mark.parametrize("model_id", [FLASH, "gemini-2.5-pro", "gemini-3.1-pro-preview", "gemini-pro-latest"])
def test_saving_an_unchanged_form_stores_nothing(client, connection, model_id):
    assert submit(client, connection, model_id).status_code == 302
    assert connection.edited_models == {}


def test_edits_win_over_the_list_and_can_be_reset(client, connection, upstream):
    submit(client, connection, FLASH, input_price=" $0,75", output_price="0", cached_price="", output_token_limit=5)
    upstream.answer("", {"models": [{"name": FLASH, "inputTokenLimit": 77, "outputTokenLimit": 99}]})
    refresh(connection)
    facts = model_facts(connection, FLASH)
    assert (facts.input_price, facts.output_price, facts.cached_price) == (Decimal("0.75"), 0, None)
    assert (facts.input_token_limit, facts.output_token_limit) == (77, 5)

    submit(client, connection, FLASH, reset="")
    assert model_facts(connection, FLASH).output_token_limit == 99


def test_an_added_model_is_offered_until_it_is_removed(client, connection):
    submit(client, connection, "models/vendor/small")
    assert ids(connection)[-1] == "vendor/small"
    submit(client, connection, "vendor/small", thinking_levels=["none"], budget_maximum=900, budget_can_be_off="on")
    facts = model_facts(connection, "vendor/small")
    assert (facts.thinking_levels, facts.thinking_budget) == ((), BudgetRange(0, 900, True))
    submit(client, connection, "vendor/small", reset="")
    assert "vendor/small" not in ids(connection)


@pytest.mark.parametrize(
    ("changes", "field"),
    [
        ({"input_price": "-1"}, "input_price"),
        ({"input_price": "NaN"}, "input_price"),
        ({"input_price": "1e999"}, "input_price"),
        ({"output_token_limit": "0"}, "output_token_limit"),
        ({"default_thinking_level": "xhigh"}, "default_thinking_level"),
        ({"thinking_levels": ["none", "low"]}, "thinking_levels"),
        ({"budget_minimum": "9", "budget_maximum": "5"}, "budget_maximum"),
        ({"budget_minimum": "many"}, "budget_minimum"),
    ],
)
def test_a_bad_fact_gets_an_error_beside_its_field(client, connection, changes, field):
    assert list(submit(client, connection, FLASH, **changes).context["form"].errors) == [field]
    assert connection.edited_models == {}
