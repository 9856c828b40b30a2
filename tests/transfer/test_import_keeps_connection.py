from playground.runs.models import Run
from playground.transfer.archive.writing import archive_of
from playground.workbench.drafts import first_draft
from tests.support.branching import talk  # noqa: F401
from tests.support.imports import send


def test_importing_an_export_leaves_a_new_conversation_at_the_last_connection_and_model(talk):  # noqa: F811
    talk.exchange("One", "Uno", model="earlier")
    export = b"".join(archive_of(talk.owner, [talk.conversation]))
    talk.exchange("Two", "Dos", model="latest")
    send(talk.client, files={"export.zip": export})
    assert Run.objects.latest("pk").model == "earlier"
    draft = first_draft(talk.owner, [talk.connection])
    assert (draft["connection"], draft["model"]) == (str(talk.connection.pk), "latest")
