from django.apps import AppConfig


class WebhooksConfig(AppConfig):
    name = "playground.webhooks"

    def ready(self) -> None:
        from playground.runs.jobs import inbox_wanted
        from playground.runs.signals import run_finished
        from playground.teams.signals import membership_changed
        from playground.webhooks.deliver.queue import queue_ending
        from playground.webhooks.leavers import detach_webhooks_of_leaver
        from playground.webhooks.receive.addresses import inbox_secrets

        run_finished.connect(queue_ending)
        inbox_wanted.connect(inbox_secrets)
        membership_changed.connect(detach_webhooks_of_leaver)
