from playground.runs import strays
from playground.runs.models import Run
from tests.support.inbox_fixtures import add_run


def test_a_run_that_was_stored_but_never_begun_is_left_to_be_recovered(owner, settings, monkeypatch):
    stray, busy, late = (add_run(owner, None, worker="me") for _ in range(3))
    anothers = add_run(owner, None, worker="another")
    mine = strays.Strays("me")

    monkeypatch.setattr(strays, "monotonic", lambda: 0)
    mine.disown([busy.pk, late.pk])
    assert Run.objects.filter(worker="me").count() == 3

    monkeypatch.setattr(strays, "monotonic", lambda: settings.LEASE_SECONDS + 1)
    mine.disown([busy.pk])
    workers = dict(Run.objects.values_list("pk", "worker"))
    assert workers == {stray.pk: "nobody", busy.pk: "me", late.pk: "me", anothers.pk: "another"}
