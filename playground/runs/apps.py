from django.apps import AppConfig


class RunsConfig(AppConfig):
    name = "playground.runs"

    def ready(self) -> None:
        from playground.runs.leavers import stop_runs_of_leaver
        from playground.teams.signals import membership_changed

        membership_changed.connect(stop_runs_of_leaver)
