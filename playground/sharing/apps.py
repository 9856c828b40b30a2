from django.apps import AppConfig
from django.db.models.signals import post_delete


class SharingConfig(AppConfig):
    name = "playground.sharing"

    def ready(self) -> None:
        from playground.accounts.signals import access_withdrawn
        from playground.conversations.signals import branch_grew, conversation_trashed
        from playground.sharing import live

        branch_grew.connect(live.follow_branch)
        conversation_trashed.connect(live.close_trashed)
        access_withdrawn.connect(live.withdraw_access)
        post_delete.connect(live.close_deleted, sender="sharing.Link")
