from django.apps import AppConfig
from django.db.models.signals import post_delete


class VisitorsConfig(AppConfig):
    name = "playground.visitors"

    def ready(self) -> None:
        from playground.conversations.signals import conversation_trashed
        from playground.runs.signals import run_finished
        from playground.sharing.signals import file_wanted
        from playground.visitors.deleting import delete_thread_of, stop_visitors_runs
        from playground.visitors.files import visitors_file
        from playground.visitors.mocks import answer_after_commit

        post_delete.connect(delete_thread_of, sender=self.get_model("Visit"))
        conversation_trashed.connect(stop_visitors_runs)
        file_wanted.connect(visitors_file)
        run_finished.connect(answer_after_commit)
