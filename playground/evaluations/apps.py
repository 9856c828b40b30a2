from django.apps import AppConfig


class EvaluationsConfig(AppConfig):
    name = "playground.evaluations"

    def ready(self) -> None:
        from playground.evaluations.access import files_in_readable_evaluations
        from playground.files.signals import shared_files_wanted

        shared_files_wanted.connect(files_in_readable_evaluations)
