import re

from playground.branching.changes import grow, with_examples
from playground.gemini.settings import Settings
from playground.runs.models import Turn
from playground.workbench.differences import differences


def test_differences_name_only_what_is_disputed_and_nothing_personal():
    first = Settings(temperature=0.0, seed=1, protocol="interactions", webhook_uris=["https://example.com/mine"])
    second = Settings(model="other", seed=1, protocol="interactions", include_thoughts=True)
    found = differences([first.to_json(), second.to_json()])
    assert [sorted(each.short for each in side) for side in found] == [
        ["Show thought summaries off", "Temperature 0", first.model],
        ["Show thought summaries on", "Temperature not set", "other"],
    ]


def test_a_teammate_gets_a_replys_settings_without_its_personal_parts(talk):
    reply = talk.exchange("Hi", "Said", temperature=0.2, webhook_uris=["https://example.com/mine"])
    own = talk.client.get(f"/runs/{reply.pk}/settings/").json()
    talk.sign_in("editor")
    theirs = talk.client.get(f"/runs/{reply.pk}/settings/").json()

    assert (own["connection"], own["webhook_uris"]) == (str(talk.connection.pk), "https://example.com/mine")
    assert (theirs["temperature"], theirs["seed"]) == ("0.2", "")
    assert not {"connection", "webhook_uris"} & theirs.keys()


def test_the_overview_folds_two_thousand_turns_into_their_straight_runs(talk, django_assert_max_num_queries):
    reply = talk.exchange("Hi", "Said")
    reply.run.refresh_from_db()
    grow(talk.conversation.pk, with_examples(talk.owner, reply.run, [("Ask", "Answer")] * 500, Settings()))
    talk.tip = Turn.objects.latest("pk").pk
    talk.save(reply.pk, "Changed")

    with django_assert_max_num_queries(6):
        page = talk.client.get(f"/turns/{talk.tip}/tree/").text

    rows = re.findall(r'aria-level="(\d)"([^>]*)', page)
    assert [(level, "on-branch" in rest, "aria-current" in rest) for level, rest in rows] == [
        ("1", True, False),
        ("2", False, False),
        ("2", True, True),
    ]
    assert page.count("999 more turns") == 2
