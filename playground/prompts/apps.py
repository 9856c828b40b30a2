from django.apps import AppConfig


class PromptsConfig(AppConfig):
    name = "playground.prompts"

    def ready(self) -> None:
        from playground.files.signals import shared_files_wanted
        from playground.prompts.access import files_in_readable_versions

        shared_files_wanted.connect(files_in_readable_versions)
