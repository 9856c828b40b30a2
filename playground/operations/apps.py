from django.apps import AppConfig


class OperationsConfig(AppConfig):
    name = "playground.operations"

    def ready(self) -> None:
        from playground.operations.monitoring.run_log import log_run
        from playground.runs.signals import run_finished

        run_finished.connect(log_run)
