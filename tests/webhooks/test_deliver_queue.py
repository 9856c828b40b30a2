from playground.gemini.reply import Reply, Status
from playground.runs.models import Run
from playground.runs.signals import run_finished
from playground.webhooks.deliver.events import EVENT_OF_STATUS
from playground.webhooks.deliver.queue import queue_ending
from playground.webhooks.models import Delivery
from tests.support.local_webhooks import make_webhook


def test_every_ending_but_a_stop_has_an_event():
    assert set(Status) - set(EVENT_OF_STATUS) == {Status.RUNNING, Status.STOPPED}


def test_a_user_with_no_local_webhook_costs_one_query(owner, django_assert_num_queries):
    make_webhook(owner, "https://receiver.test/", is_local=False)
    with django_assert_num_queries(1):
        queue_ending(run=Run(pk=1, user=owner, status=Status.COMPLETE), reply=Reply(), signal=run_finished)
    assert not Delivery.objects.exists()
