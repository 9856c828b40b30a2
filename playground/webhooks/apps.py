from django.apps import AppConfig


class WebhooksConfig(AppConfig):
    name = "playground.webhooks"

    def ready(self) -> None:
        from playground.runs.signals import run_finished
        from playground.webhooks.deliver.queue import queue_ending

        run_finished.connect(queue_ending)
