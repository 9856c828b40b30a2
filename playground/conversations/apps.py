from django.apps import AppConfig


class ConversationsConfig(AppConfig):
    name = "playground.conversations"

    def ready(self) -> None:
        from playground.conversations.live import close_members_sockets, tell_of_growth
        from playground.conversations.mocks import answer_after_commit
        from playground.conversations.shared_files import files_in_readable_turns
        from playground.conversations.signals import branch_grew
        from playground.conversations.team_sharing import unshare_when_owner_leaves
        from playground.files.signals import shared_files_wanted
        from playground.runs.signals import run_finished
        from playground.teams.signals import membership_changed

        run_finished.connect(answer_after_commit)
        branch_grew.connect(tell_of_growth)
        membership_changed.connect(close_members_sockets)
        membership_changed.connect(unshare_when_owner_leaves)
        shared_files_wanted.connect(files_in_readable_turns)
