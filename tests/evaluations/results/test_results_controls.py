import re

import pytest

from playground.datasets.rows import append_rows
from playground.evaluations.models import Evaluation
from tests.support.evaluation_engine import made
from tests.support.evaluation_results import ended_evaluation


@pytest.fixture
def press(client, owner):
    """Posts to where the page's button of that label does."""
    client.force_login(owner)

    def press(evaluation, label):
        before, _after = client.get(evaluation.get_absolute_url()).text.split(f"</i>{label}</button>")
        response = client.post(re.findall(r'action="([^"]+)"', before)[-1], follow=True)
        evaluation.refresh_from_db()
        return response

    return press


def states(evaluation):
    return list(evaluation.cells.order_by("pk").values_list("state", flat=True))


def test_cancel_pauses_and_keeps_what_has_ended(press, owner):
    evaluation = ended_evaluation(owner, ["P W"], state="running")
    assert "Resume" in press(evaluation, "Cancel").text
    assert (evaluation.state, evaluation.reason, states(evaluation)) == ("paused", "Cancelled.", ["passed", "waiting"])


@pytest.mark.parametrize(
    ("label", "expected"),
    [("Retry errors", ["passed", "failed", "waiting"]), ("Retry failed", ["passed", "waiting", "error"])],
)
def test_a_retry_queues_only_its_own_kind(press, owner, label, expected):
    evaluation = ended_evaluation(owner, ["P F E"])
    press(evaluation, label)
    assert (evaluation.state, evaluation.started_by, states(evaluation)) == ("queued", owner, expected)


def test_run_again_opens_a_new_evaluation_of_the_dataset_as_it_is_now(press, owner):
    evaluation = made(owner, None, "a")
    append_rows(evaluation.dataset, [["b"]])
    response = press(evaluation, "Run again")
    fresh = Evaluation.objects.exclude(pk=evaluation.pk).get()
    assert response.redirect_chain == [(fresh.get_absolute_url(), 302)]
    assert (fresh.state, fresh.cell_count, evaluation.cell_count) == ("queued", 2, 1)


def test_run_again_says_when_the_dataset_is_gone(press, owner):
    assert "The dataset has been deleted" in press(ended_evaluation(owner, ["P"]), "Run again").text
    assert Evaluation.objects.count() == 1
