from django.apps import AppConfig


class ConversationsConfig(AppConfig):
    name = "playground.conversations"

    def ready(self) -> None:
        from playground.conversations.mocks import answer_after_commit
        from playground.runs.signals import run_finished

        run_finished.connect(answer_after_commit)
