from django.apps import AppConfig
from django.db.models.signals import post_save, pre_delete


class SearchConfig(AppConfig):
    name = "playground.search"

    def ready(self) -> None:
        from playground.conversations.signals import branch_grew, turns_added
        from playground.runs.signals import run_finished
        from playground.search import indexing

        branch_grew.connect(indexing.note_prompt)
        run_finished.connect(indexing.note_reply)
        turns_added.connect(indexing.note_turns)
        post_save.connect(indexing.note_conversation, sender="conversations.Conversation")
        pre_delete.connect(indexing.note_team_ending, sender="teams.Team")
