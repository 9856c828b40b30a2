import pytest
from django.urls import reverse

from playground.audit.actions import Action
from playground.audit.log import record
from playground.audit.models import Entry
from playground.audit.reading import ENTRIES_PER_PAGE, words_of
from tests.support.team_fixtures import editor, team, viewer  # noqa: F401

# ruff: noqa: F811


def test_every_action_reads_without_its_details():
    for action in Action:
        assert "%(" not in words_of(Entry(action=action.value), True)
    assert words_of(Entry(action=Action.MEMBER_REMOVED.value), True) == "removed (not recorded) from the team"
    assert words_of(Entry(action="no.longer.known"), True) == "no.longer.known"


def test_an_administrator_reads_what_happened_but_not_others_titles(client, team, owner, administrator):
    record(owner, Action.CONVERSATION_SHARED_TO_VIEW, team.pk, title="Team marker")
    record(owner, Action.TRY_IT_TURNED_OFF, title="Personal marker")
    record(administrator, Action.TRY_IT_TURNED_OFF, title="My own title")
    client.force_login(administrator)
    page = client.get(reverse("teams:server_audit")).text
    assert "marker" not in page
    assert all(
        words in page for words in ("shared (private) with the team", "created the team Research", "My own title")
    )
    client.force_login(owner)
    page = client.get(team.get_absolute_url()).text
    assert "Team marker" in page
    assert "Personal marker" not in page


@pytest.mark.parametrize(("page", "first"), [("", "<25>"), ("2", "<0>"), ("9" * 30, "<0>"), ("x", "<25>")])
def test_the_log_is_paged_newest_first(client, team, owner, page, first):
    for number in range(ENTRIES_PER_PAGE + 1):
        record(owner, Action.MEMBER_REMOVED, team.pk, member=f"<{number}>")
    client.force_login(owner)
    answer = client.get(team.get_absolute_url(), {"page": page})
    assert first in answer.context["log"].lines[0].words
    assert first not in answer.text
