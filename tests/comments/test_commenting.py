import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from playground.comments.models import Comment, Discussion
from playground.conversations.team_sharing import share_with_team
from playground.core import limits
from tests.support.shared_conversation import add_reply


def comment(client, turn, text):
    return client.post(f"/comments/turns/{turn.pk}/", {"text": text})


def on_discussion(client, action, **data):
    return client.post(f"/comments/discussions/{Discussion.objects.first().pk}/{action}/", data)


def panel(shared, query=""):
    return shared.as_owner.get(f"/comments/of/{shared.conversation.pk}/{query}")


def test_a_viewers_comment_is_shown_as_plain_text_with_its_line_breaks(shared):
    comment(shared.as_viewer, shared.reply, " <b>a\0b</b>\r\n{{ c }} ")

    assert "&lt;b&gt;ab&lt;/b&gt;\n{{ c }}</p>" in panel(shared).text
    assert "Hi there" in panel(shared).text
    assert "{{ c }}" not in panel(shared, f"?turn={shared.prompt.pk}").text


@pytest.mark.parametrize(("text", "error"), [(" \0\n", "Type a comment"), ("a" * 4001, "This one has 4001")])
def test_an_empty_or_long_comment_is_refused(shared, text, error):
    refused = comment(shared.as_viewer, shared.reply, text)

    assert (refused.status_code, error in refused.text) == (422, True)
    assert not Discussion.objects.exists()


def test_a_conversation_holds_a_limited_number_of_comments(shared, monkeypatch):
    monkeypatch.setattr(limits, "COMMENTS_PER_CONVERSATION", 1)
    comment(shared.as_viewer, shared.reply, "One")

    assert "which is the limit" in comment(shared.as_viewer, shared.reply, "Two").text
    assert Discussion.objects.count() == 1


def test_counts_are_of_open_comments_on_every_branch_and_a_reply_reopens(shared):
    other = add_reply(shared.prompt)
    comment(shared.as_viewer, shared.reply, "Why?")
    comment(shared.as_viewer, other, "Better")
    on_discussion(shared.as_owner, "resolve")
    assert panel(shared, "counts/").json() == {str(shared.reply.pk): 0, str(other.pk): 1}
    assert "Resolved by owner" in panel(shared).text

    on_discussion(shared.as_viewer, "reply", text="Not yet")
    assert panel(shared, "counts/").json()[str(shared.reply.pk)] == 2


def test_only_its_author_changes_a_comment_and_the_replies_outlive_it(shared):
    comment(shared.as_viewer, shared.reply, "Frist")
    on_discussion(shared.as_owner, "reply", text="Second")
    first, second = Comment.objects.all()
    for action in "edit", "delete":
        assert shared.as_owner.post(f"/comments/{first.pk}/{action}/", {"text": "No"}).status_code == 404

    shared.as_viewer.post(f"/comments/{first.pk}/edit/", {"text": "First"})
    assert Comment.objects.values_list("text", "is_edited").first() == ("First", True)
    shared.as_viewer.post(f"/comments/{first.pk}/delete/")
    assert Comment.objects.get() == second
    shared.as_owner.post(f"/comments/{second.pk}/delete/")
    assert not Discussion.objects.exists()


def test_an_author_who_lost_access_cannot_change_their_comment(shared):
    comment(shared.as_viewer, shared.reply, "Mine")
    share_with_team(shared.conversation, None)

    assert shared.as_viewer.post(f"/comments/{Comment.objects.get().pk}/delete/").status_code == 404
    assert "Mine" in panel(shared).text


def test_more_comments_take_no_more_queries(shared):
    def queries():
        with CaptureQueriesContext(connection) as made:
            panel(shared), panel(shared, "counts/"), shared.as_owner.get(shared.conversation.get_absolute_url())
        return len(made)

    comment(shared.as_viewer, shared.reply, "One")
    queries()
    before = queries()
    for _ in range(5):
        comment(shared.as_owner, shared.prompt, "More")
    assert queries() == before
