import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from pytest_django.asserts import assertContains

from playground.accounts import administration, policy
from playground.accounts.models import User
from playground.accounts.signals import access_withdrawn
from playground.audit.models import Entry

PAGE = "/accounts/administration/"


@pytest.fixture(autouse=True)
def _as_administrator(client, administrator):
    client.force_login(administrator)


@pytest.fixture
def withdrawn():
    users = []

    def note(user, **_):
        users.append(user)

    access_withdrawn.connect(note)
    yield users
    access_withdrawn.disconnect(note)


def change(client, user, name):
    return client.post(f"/accounts/people/{user.pk}/change/", {"change": name}, follow=True)


def logged():
    return list(Entry.objects.order_by("pk").values_list("action", flat=True))


def test_people_are_paged_and_searched_in_a_fixed_number_of_queries(client):
    def names(**query):
        return [user.username for user in client.get(PAGE, query).context["page"]]

    with CaptureQueriesContext(connection) as few:
        names()
    count = len(few)
    User.objects.bulk_create(User(username=f"p{n:02}", email=f"box{n}@example.com") for n in range(27))
    with CaptureQueriesContext(connection) as many:
        assert len(names(page="nonsense")) == 25
    assert len(many) == count
    assert names(q=" P", page=2) == ["p25", "p26"]
    assert names(q="box7@") == ["p07"]
    assert names(q="%") == names(q="\0") == []
    assertContains(client.get(PAGE, {"q": "p"}), "?q=p&amp;page=2")


def test_deactivation_ends_sessions_for_good(client, owner, withdrawn):
    in_use, asleep = Client(), Client()
    in_use.force_login(owner)
    asleep.force_login(owner)
    change(client, owner, "deactivate")
    change(client, owner, "deactivate")
    assert in_use.get("/accounts/").status_code == 302
    change(client, owner, "reactivate")
    assert asleep.get("/accounts/").status_code == 302
    asleep.force_login(User.objects.get(pk=owner.pk))
    assert asleep.get("/accounts/").status_code == 200
    assert withdrawn == [owner]
    assert logged() == ["account.deactivated", "account.reactivated"]


def test_an_active_administrator_always_remains(client, administrator, owner):
    assertContains(change(client, administrator, "deactivate"), "cannot deactivate your own")
    change(client, owner, "promote")
    change(client, owner, "deactivate")
    assertContains(change(client, administrator, "demote"), "only active administrator")
    change(client, owner, "reactivate")
    change(client, administrator, "demote")
    assert list(User.objects.filter(is_superuser=True, is_active=True)) == [owner]


@pytest.mark.parametrize("remove", [administration.demote, administration.deactivate])
def test_of_two_who_remove_each_other_the_second_is_refused(administrator, remove):
    other = User.objects.create(username="other", is_superuser=True)
    remove(administrator, User.objects.get(pk=other.pk))
    with pytest.raises(PermissionDenied):
        remove(other, administrator)


def test_the_policy_is_changed_rule_by_rule_and_audited(client, withdrawn):
    def rules():
        return policy.public_links_allowed(), policy.members_may_invite_newcomers()

    assert rules() == (True, False)
    client.post(f"{PAGE}policy/", {"rule": "members_may_invite_newcomers", "is_on": "true"})
    assert (rules(), withdrawn) == ((True, True), [])
    for _ in range(2):
        client.post(f"{PAGE}policy/", {"rule": "public_links_allowed"})
    assert (rules(), withdrawn) == ((False, True), [None])
    assert logged() == ["policy.newcomers_on", "policy.public_links_off"]
    assert client.post(f"{PAGE}policy/", {"rule": "id"}).status_code == 400
